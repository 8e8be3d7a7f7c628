! The sieve, and the calls that are the same for every kind of index.
module pairsieve_sieves
  use pairsieve_tables
  implicit none

  type :: pairsieve_sieve
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! A pair list in any layout. It points at its arrays.
  type :: pairsieve_pairs
    type(c_pairs) :: raw
    ! What was wrong with the arrays, for the call that uses the list to report.
    character(128) :: problem = ''
  end type

contains

  type(pairsieve_pairs) function new_list(layout, index_type, entries, len) result(list)
    integer, intent(in) :: layout, index_type
    type(c_ptr), intent(in) :: entries
    integer(c_int64_t), intent(in) :: len
    list%raw = c_pairs(size=int(c_sizeof(list%raw), c_int32_t), layout=layout, index_type=index_type, &
                       offset_type=index_type, entries=entries, len=len)
  end function

  subroutine set_index_mask(list, mask)
    type(pairsieve_pairs), intent(inout) :: list
    integer(c_int64_t), intent(in) :: mask
    list%raw%index_mask = mask
    if (mask == 0) list%problem = 'an index mask of 0 leaves no bit to name a shape'
  end subroutine

  ! Reports the list's own problem, or else that the output does not suit it.
  logical function misfits(list, output_suits, stat, errmsg)
    type(pairsieve_pairs), intent(in) :: list
    logical, intent(in) :: output_suits
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    misfits = refused(list%problem, stat, errmsg)
    if (misfits .or. output_suits) return
    misfits = refused('the output must have the kind, and all but the last extent, of the input', stat, errmsg)
  end function

  ! It frees no sieve that `sieve` held, as that may be a thread's copy of a handle still in use.
  subroutine pairsieve_sieve_new(sieve, stat, errmsg)
    type(pairsieve_sieve), intent(out) :: sieve
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_sieve_new(sieve%handle), stat, errmsg)
  end subroutine

  subroutine pairsieve_sieve_free(sieve)
    type(pairsieve_sieve), intent(inout) :: sieve
    call c_sieve_free(sieve%handle)
    sieve%handle = c_null_ptr
  end subroutine

  subroutine pairsieve_sieve_set_backend(sieve, name, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_sieve_set_backend(sieve%handle, trim(name)//c_null_char), stat, errmsg)
  end subroutine

  ! Blank for a sieve that was not made.
  character(NAME_LEN) function pairsieve_sieve_backend(sieve) result(name)
    type(pairsieve_sieve), intent(in) :: sieve
    type(c_ptr) :: string
    name = ''
    if (c_sieve_backend(sieve%handle, string) == PAIRSIEVE_OK) name = name_at(string)
  end function

  subroutine pairsieve_sieve_set_threads(sieve, threads, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    integer, intent(in) :: threads
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_sieve_set_threads(sieve%handle, int(threads, c_int32_t)), stat, errmsg)
  end subroutine

  subroutine retain_list(sieve, table, pairs, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    ! No intent: `in` would let the compiler assume that the arrays behind it do not change.
    type(pairsieve_pairs) :: pairs
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (refused(pairs%problem, stat, errmsg)) return
    call report(c_retain(sieve%handle, table%handle, pairs%raw, kept), stat, errmsg)
  end subroutine

  ! Pair k is btest(words((k - 1) / 64 + 1), mod(k - 1, 64)).
  subroutine pairsieve_mask_into(sieve, table, pairs, words, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_pairs), intent(in) :: pairs
    integer(c_int64_t), intent(out), contiguous :: words(:)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (refused(pairs%problem, stat, errmsg)) return
    call report(c_mask_into(sieve%handle, table%handle, pairs%raw, words, extent(words), kept), stat, errmsg)
  end subroutine

  subroutine pairsieve_positions_into(sieve, table, pairs, positions, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_pairs), intent(in) :: pairs
    integer(c_int64_t), intent(out), contiguous :: positions(:)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (refused(pairs%problem, stat, errmsg)) return
    call report(c_positions_into(sieve%handle, table%handle, pairs%raw, positions, extent(positions), kept), &
                stat, errmsg)
  end subroutine

  subroutine pairsieve_count(sieve, table, pairs, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_pairs), intent(in) :: pairs
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (refused(pairs%problem, stat, errmsg)) return
    call report(c_count(sieve%handle, table%handle, pairs%raw, kept), stat, errmsg)
  end subroutine

  subroutine pairsieve_breakdown(sieve, table, pairs, kinds, totals, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_pairs), intent(in) :: pairs
    type(pairsieve_dropped_kinds), intent(out), contiguous, target :: kinds(:)
    type(pairsieve_totals), intent(out) :: totals
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (refused(pairs%problem, stat, errmsg)) return
    call report(c_breakdown(sieve%handle, table%handle, pairs%raw, address(kinds), extent(kinds), totals), stat, errmsg)
  end subroutine

  ! The positions of the pairs that are newly kept and newly dropped.
  subroutine pairsieve_changes(before, after, began, ended, stat, errmsg)
    integer(c_int64_t), intent(in), contiguous :: before(:), after(:)
    integer(c_int64_t), intent(out), allocatable :: began(:), ended(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_change), allocatable :: changes(:)
    character(MESSAGE_LEN) :: problem
    integer(c_int64_t) :: found
    problem = ''
    call expect_size('the later bitmask', extent(after), extent(before), problem)
    if (refused(problem, stat, errmsg)) return
    allocate (changes(sum(int(popcnt(ieor(before, after)), c_int64_t))))
    call report(c_changes(before, after, extent(before), changes, extent(changes), found), stat, errmsg)
    began = pack(changes%position + 1, changes%began == 1)
    ended = pack(changes%position + 1, changes%began == 0)
  end subroutine

  ! Compacts along the last dimension: in place, or into `out`. `bits` is the size of one element.
  subroutine compact_any(sieve, words, items, bits, kept, stat, errmsg, out)
    type(pairsieve_sieve), intent(inout) :: sieve
    integer(c_int64_t), intent(in), contiguous :: words(:)
    type(*), target :: items(..)
    integer, intent(in) :: bits
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(*), optional, target :: out(..)
    integer(c_int64_t) :: item_size
    logical :: suits
    integer :: last, dim

    last = rank(items)
    if (last == 0) then
      call raise(PAIRSIEVE_BAD_ARGUMENT, 'the items must be an array', stat, errmsg)
      return
    end if
    item_size = bits / 8 * product([(extent(items, dim), dim=1, last - 1)])
    if (.not. present(out)) then
      call report(c_compact(sieve%handle, words, extent(words), address(items), extent(items, last), item_size, kept), &
                  stat, errmsg)
      return
    end if
    suits = rank(out) == last
    if (suits) suits = all([(extent(out, dim) == extent(items, dim), dim=1, last - 1)])
    if (misfits(pairsieve_pairs(), suits, stat, errmsg)) return
    call report(c_compact_into(sieve%handle, words, extent(words), address(items), extent(items, last), item_size, &
                               address(out), extent(out, last), kept), stat, errmsg)
  end subroutine
end module
