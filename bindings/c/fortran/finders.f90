! The finder and its queries: what is the same for every kind of coordinate and index.
module pairsieve_finders
  use pairsieve_tables
  implicit none

  type :: pairsieve_finder
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! Points or bounds. It points at their arrays.
  type, bind(c) :: coordinates
    type(c_coordinates) :: raw
    integer(c_int) :: real_type = 0, dimensions = 0
    integer(c_int64_t) :: len = 0
    ! What was wrong with the arrays, for the call that uses them to report.
    character(kind=c_char) :: problem(128) = ' '
  end type

  ! Assign `points` and `cutoff`, or `lower` and `upper`, and any of the others.
  type :: pairsieve_query
    type(coordinates) :: points, lower, upper
    real(c_double) :: cutoff = 0
    real(c_double), allocatable :: cell(:, :)
    logical :: periodic(3) = .true.
    logical :: excludes_nearest_image_only = .false.
    integer(c_int64_t), allocatable :: owned, max_pairs
  end type

  ! A query and its outputs, as C takes them.
  type :: search
    type(c_query) :: raw
    type(c_ptr) :: shifts = c_null_ptr
    integer(c_int64_t) :: capacity = 0
    character(128) :: problem = ''
  end type

contains

  ! `first` and `second` are the addresses of its first two values, and equal if it has fewer.
  subroutine add_axis(place, len, first, second)
    type(coordinates), intent(inout) :: place
    integer(c_int64_t), intent(in) :: len
    type(c_ptr), intent(in) :: first, second
    integer(c_int64_t) :: stride
    character(128) :: problem
    stride = transfer(second, 0_c_intptr_t) - transfer(first, 0_c_intptr_t)
    place%dimensions = place%dimensions + 1
    select case (place%dimensions)
    case (1)
      place%raw = c_coordinates(x=first, stride=stride)
      place%len = len
    case (2)
      place%raw%y = first
    case default
      place%raw%z = first
    end select
    problem = transfer(place%problem, problem)
    if (stride < 0 .or. stride /= place%raw%stride) problem = 'the axes must have one stride, and a positive one'
    call expect_size('an axis of the coordinates', len, place%len, problem)
    place%problem = transfer(problem, place%problem)
  end subroutine

  type(search) function new_search(query, index_type, offset_type, capacity) result(asked)
    type(pairsieve_query), intent(in), target :: query
    integer, intent(in) :: index_type, offset_type
    integer(c_int64_t), intent(in) :: capacity
    type(coordinates) :: shapes
    logical :: has_points

    has_points = query%points%real_type /= 0
    shapes = merge(query%points, query%lower, has_points)
    asked%capacity = capacity
    asked%raw = c_query(size=int(c_sizeof(asked%raw), c_int32_t), kind=merge(KIND_POINTS, KIND_BOXES, has_points), &
                        dimensions=shapes%dimensions, real_type=shapes%real_type, index_type=index_type, &
                        offset_type=offset_type, len=shapes%len, cutoff=query%cutoff, &
                        points=query%points%raw, lower=query%lower%raw, upper=query%upper%raw)
    asked%raw%excludes_nearest_image_only = query%excludes_nearest_image_only
    asked%problem = problem_of_shapes(query)
    if (asked%problem /= '') return

    if (allocated(query%cell)) then
      if (any(shape(query%cell) /= shapes%dimensions)) asked%problem = 'the cell must have as many dimensions as the points'
      asked%raw%periodic = query%periodic
      if (any(query%periodic(:shapes%dimensions))) asked%raw%cell = address(query%cell)
    end if
    if (allocated(query%owned)) then
      asked%raw%ghosts = shapes%len - query%owned
      if (query%owned < 0 .or. query%owned > shapes%len) &
        write (asked%problem, '(a, i0, a, i0, a)') '`owned` is ', query%owned, ', but there are ', shapes%len, ' shapes'
    end if
    if (allocated(query%max_pairs)) then
      asked%raw%max_pairs = query%max_pairs
      if (query%max_pairs < 1) asked%problem = '`max_pairs` must be positive'
    end if
  end function

  character(128) function problem_of_shapes(query) result(problem)
    type(pairsieve_query), intent(in) :: query
    associate (points => query%points, lower => query%lower, upper => query%upper)
      if (any([lower%real_type /= 0, upper%real_type /= 0] .eqv. points%real_type /= 0)) then
        problem = 'a query has `points`, or else `lower` and `upper`'
      else if (points%real_type /= 0) then
        problem = transfer(points%problem, problem)
      else if (any(lower%problem /= ' ' .or. upper%problem /= ' ')) then
        problem = transfer(merge(lower%problem, upper%problem, any(lower%problem /= ' ')), problem)
      else if (lower%real_type /= upper%real_type .or. lower%dimensions /= upper%dimensions) then
        problem = '`lower` and `upper` must have the same kind and dimensions'
      else
        problem = ''
        call expect_size('`upper`', upper%len, lower%len, problem)
      end if
    end associate
  end function

  subroutine add_shifts(asked, shifts, width, capacity)
    type(search), intent(inout) :: asked
    type(c_ptr), intent(in) :: shifts
    integer(c_int64_t), intent(in) :: width, capacity
    asked%shifts = shifts
    asked%capacity = min(asked%capacity, capacity)
    call expect_size('the first dimension of the shifts', width, 3_c_int64_t, asked%problem)
  end subroutine

  ! It frees no finder that `finder` held, as that may be a thread's copy of a handle still in use.
  subroutine pairsieve_finder_new(finder, stat, errmsg)
    type(pairsieve_finder), intent(out) :: finder
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_finder_new(finder%handle), stat, errmsg)
  end subroutine

  subroutine pairsieve_finder_free(finder)
    type(pairsieve_finder), intent(inout) :: finder
    call c_finder_free(finder%handle)
    finder%handle = c_null_ptr
  end subroutine

  subroutine pairsieve_finder_set_backend(finder, name, stat, errmsg)
    type(pairsieve_finder), intent(inout) :: finder
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_finder_set_backend(finder%handle, trim(name)//c_null_char), stat, errmsg)
  end subroutine

  ! Blank for a finder that was not made.
  character(NAME_LEN) function pairsieve_finder_backend(finder) result(name)
    type(pairsieve_finder), intent(in) :: finder
    type(c_ptr) :: string
    name = ''
    if (c_finder_backend(finder%handle, string) == PAIRSIEVE_OK) name = name_at(string)
  end function

  subroutine pairsieve_finder_set_threads(finder, threads, stat, errmsg)
    type(pairsieve_finder), intent(inout) :: finder
    integer, intent(in) :: threads
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_finder_set_threads(finder%handle, int(threads, c_int32_t)), stat, errmsg)
  end subroutine
end module
