! The finder: what is the same for every kind of coordinate and index.
module pairsieve_finders
  use pairsieve_queries
  use pairsieve_requests
  implicit none

  type :: pairsieve_finder
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! What C hands back to `allocate_outputs`.
  type :: allocation
    procedure(pairsieve_allocate), pointer, nopass :: allocate => null()
    type(pairsieve_outputs), pointer :: outputs => null()
    type(search), pointer :: asked => null()
  end type

contains

  subroutine pairsieve_finder_find(finder, query, outputs, found, table, allocate, stat, errmsg)
    type(pairsieve_finder), intent(inout) :: finder
    type(pairsieve_query), intent(in), target :: query
    type(pairsieve_outputs), intent(inout), target :: outputs
    integer(c_int64_t), intent(out) :: found
    type(pairsieve_table), intent(in), optional :: table
    procedure(pairsieve_allocate), optional :: allocate
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(search), target :: asked
    type(allocation), target :: context
    type(c_outputs) :: raw
    integer(c_int32_t) :: status

    if (is_unmade(table, stat, errmsg)) return
    call describe(query, asked)
    if (refused(asked%problem, stat, errmsg)) return
    raw = c_outputs(size=int(c_sizeof(raw), c_int32_t), listing=outputs%listing)
    if (outputs%listing == 0) asked%problem = '`listing` is 0, not PAIRSIEVE_HALF or PAIRSIEVE_FULL'
    if (present(allocate)) then
      context = allocation(allocate, outputs, asked)
      raw%allocate = c_funloc(allocate_outputs)
      raw%context = c_loc(context)
    else
      call describe_outputs(outputs, asked%raw, raw, asked%problem)
    end if
    if (refused(asked%problem, stat, errmsg)) return
    status = c_finder_find(finder%handle, handle_of(table), asked%raw, raw, found)
    if (.not. refused(asked%problem, stat, errmsg)) call report(status, stat, errmsg)
  end subroutine

  integer(c_int32_t) function allocate_outputs(raw, entries) result(status) bind(c, name='')
    type(c_outputs), intent(inout) :: raw
    integer(c_int64_t), value :: entries
    type(allocation), pointer :: context
    call c_f_pointer(raw%context, context)
    call context%allocate(context%outputs, entries)
    call describe_outputs(context%outputs, context%asked%raw, raw, context%asked%problem)
    status = merge(PAIRSIEVE_OK, PAIRSIEVE_BAD_ARGUMENT, context%asked%problem == '')
  end function

  subroutine pairsieve_finder_count(finder, query, found, table, listing, stat, errmsg)
    type(pairsieve_finder), intent(inout) :: finder
    type(pairsieve_query), intent(in), target :: query
    integer(c_int64_t), intent(out) :: found
    type(pairsieve_table), intent(in), optional :: table
    integer, intent(in), optional :: listing
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(search), target :: asked
    integer(c_int32_t) :: half_or_full
    half_or_full = PAIRSIEVE_HALF
    if (present(listing)) half_or_full = listing
    if (is_unmade(table, stat, errmsg)) return
    call describe(query, asked)
    if (refused(asked%problem, stat, errmsg)) return
    call report(c_finder_count(finder%handle, handle_of(table), asked%raw, half_or_full, found), stat, errmsg)
  end subroutine

  ! C would take a table that was freed, or never made, for none.
  logical function is_unmade(table, stat, errmsg)
    type(pairsieve_table), intent(in), optional :: table
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    is_unmade = .false.
    if (present(table)) is_unmade = .not. c_associated(table%handle)
    if (is_unmade) call raise(PAIRSIEVE_BAD_POINTER, '`table` is null', stat, errmsg)
  end function

  type(c_ptr) function handle_of(table)
    type(pairsieve_table), intent(in), optional :: table
    handle_of = c_null_ptr
    if (present(table)) handle_of = table%handle
  end function

  subroutine pairsieve_finder_release_memory(finder, stat, errmsg)
    type(pairsieve_finder), intent(inout) :: finder
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_finder_release_memory(finder%handle), stat, errmsg)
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
