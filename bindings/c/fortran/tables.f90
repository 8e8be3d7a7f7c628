! Building, reading and editing a table. Shapes and layers count from 1.
module pairsieve_tables
  use pairsieve_support
  implicit none

  type :: pairsieve_table
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! Assign the arrays that you have, of any integer kind. The others have the engine's defaults.
  type :: pairsieve_columns
    character(NAME_LEN) :: engine = ''
    integer(c_int64_t), allocatable, dimension(:) :: category, mask, group, world, body, mode, layer
    logical, allocatable :: is_static(:), layer_matrix(:, :)
    integer(c_int64_t), allocatable :: exclusions(:, :)
  end type

contains

  subroutine pairsieve_table_new(columns, table, stat, errmsg)
    type(pairsieve_columns), intent(in), target :: columns
    type(pairsieve_table), intent(out) :: table
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int64_t), allocatable, target :: is_static(:), layer_matrix(:, :)
    character(NAME_LEN + 1, c_char), target :: engine
    character(MESSAGE_LEN) :: problem
    type(c_columns) :: raw
    logical :: has_len

    problem = ''
    has_len = .false.
    raw%size = int(c_sizeof(raw), c_int32_t)
    engine = trim(columns%engine)//c_null_char
    if (columns%engine /= '') raw%engine = c_loc(engine)
    if (allocated(columns%is_static)) is_static = merge(1, 0, columns%is_static)
    call add('category', columns%category, raw%category)
    call add('mask', columns%mask, raw%mask)
    call add('group', columns%group, raw%group)
    call add('world', columns%world, raw%world)
    call add('body', columns%body, raw%body)
    call add('is_static', is_static, raw%is_static)
    call add('mode', columns%mode, raw%mode)
    call add('layer', columns%layer, raw%layer)
    if (allocated(columns%layer_matrix)) then
      layer_matrix = merge(1, 0, columns%layer_matrix)
      raw%layers_len = extent(layer_matrix, 1)
      raw%layer_matrix%data = address(layer_matrix)
      call expect_size('the second dimension of layer_matrix', extent(layer_matrix, 2), raw%layers_len, problem)
    end if
    if (allocated(columns%exclusions)) then
      raw%exclusions_len = extent(columns%exclusions, 2)
      raw%exclusions%data = address(columns%exclusions)
      call expect_size('the first dimension of exclusions', extent(columns%exclusions, 1), 2_c_int64_t, problem)
    end if
    if (refused(problem, stat, errmsg)) return
    call report(c_table_new(raw, table%handle), stat, errmsg)
  contains
    subroutine add(name, values, column)
      character(*), intent(in) :: name
      integer(c_int64_t), allocatable, intent(in), target :: values(:)
      type(c_column), intent(inout) :: column
      if (.not. allocated(values)) return
      if (.not. has_len) raw%len = extent(values)
      has_len = .true.
      call expect_size(name, extent(values), raw%len, problem)
      column%data = address(values)
    end subroutine
  end subroutine

  subroutine pairsieve_table_clone(table, copy, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_table), intent(out) :: copy
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_clone(table%handle, copy%handle), stat, errmsg)
  end subroutine

  subroutine pairsieve_table_free(table)
    type(pairsieve_table), intent(inout) :: table
    call c_table_free(table%handle)
    table%handle = c_null_ptr
  end subroutine

  subroutine pairsieve_table_len(table, len, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    integer, intent(out) :: len
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int64_t) :: slots
    call report(c_table_len(table%handle, slots), stat, errmsg)
    len = int(slots)
  end subroutine

  subroutine pairsieve_table_default_shape(table, shape, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_shape), intent(out) :: shape
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_default_shape(table%handle, shape), stat, errmsg)
  end subroutine

  subroutine pairsieve_table_shape(table, index, shape, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    integer, intent(in) :: index
    type(pairsieve_shape), intent(out) :: shape
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_shape(table%handle, wide(index), shape), stat, errmsg)
  end subroutine

  subroutine pairsieve_table_set_shape(table, index, shape, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer, intent(in) :: index
    type(pairsieve_shape), intent(in) :: shape
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_set_shape(table%handle, wide(index), shape), stat, errmsg)
  end subroutine

  subroutine pairsieve_table_insert(table, shape, index, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    type(pairsieve_shape), intent(in) :: shape
    integer, intent(out) :: index
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int64_t) :: slot
    call report(c_table_insert(table%handle, shape, slot), stat, errmsg)
    index = int(slot)
  end subroutine

  subroutine pairsieve_table_remove(table, index, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer, intent(in) :: index
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_remove(table%handle, wide(index)), stat, errmsg)
  end subroutine

  subroutine pairsieve_table_exclude(table, a, b, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer, intent(in) :: a, b
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_exclude(table%handle, wide(a), wide(b)), stat, errmsg)
  end subroutine

  subroutine pairsieve_table_unexclude(table, a, b, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer, intent(in) :: a, b
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_unexclude(table%handle, wide(a), wide(b)), stat, errmsg)
  end subroutine

  subroutine pairsieve_table_is_excluded(table, a, b, excluded, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    integer, intent(in) :: a, b
    logical, intent(out) :: excluded
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical(c_bool) :: flag
    call report(c_table_is_excluded(table%handle, wide(a), wide(b), flag), stat, errmsg)
    excluded = flag
  end subroutine

  subroutine pairsieve_table_force(table, a, b, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer, intent(in) :: a, b
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_force(table%handle, wide(a), wide(b)), stat, errmsg)
  end subroutine

  subroutine pairsieve_table_unforce(table, a, b, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer, intent(in) :: a, b
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_unforce(table%handle, wide(a), wide(b)), stat, errmsg)
  end subroutine

  subroutine pairsieve_table_is_forced(table, a, b, forced, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    integer, intent(in) :: a, b
    logical, intent(out) :: forced
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical(c_bool) :: flag
    call report(c_table_is_forced(table%handle, wide(a), wide(b), flag), stat, errmsg)
    forced = flag
  end subroutine

  subroutine pairsieve_table_collides(table, a, b, keep, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    integer, intent(in) :: a, b
    logical, intent(out) :: keep
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical(c_bool) :: flag
    call report(c_table_collides(table%handle, wide(a), wide(b), flag), stat, errmsg)
    keep = flag
  end subroutine

  subroutine pairsieve_table_judge_pair(table, a, b, keep, line, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    integer, intent(in) :: a, b
    logical, intent(out) :: keep
    integer, intent(out) :: line
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical(c_bool) :: flag
    integer(c_int32_t) :: decided_by
    call report(c_table_judge_pair(table%handle, wide(a), wide(b), flag, decided_by), stat, errmsg)
    keep = flag
    line = decided_by
  end subroutine

  integer(c_int64_t) function wide(index)
    integer, intent(in) :: index
    wide = index
  end function
end module
