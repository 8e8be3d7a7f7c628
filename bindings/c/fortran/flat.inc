! The body of a module for one width: integers of kind IK, which C calls INDEX_TYPE, and reals of kind RK.
!
! A list's arrays are contiguous pointers, so the compiler refuses any that it would pass as a copy.

  private
  public :: pairsieve_table_set, pairsieve_interleaved, pairsieve_split, pairsieve_one_to_many, &
    pairsieve_from_pointers, pairsieve_filter_into, pairsieve_filter_split_into, pairsieve_retain, &
    pairsieve_compact, pairsieve_compact_into

  interface pairsieve_table_set
    procedure set
  end interface
  interface pairsieve_interleaved
    procedure interleaved_list
  end interface
  interface pairsieve_split
    procedure split_list
  end interface
  interface pairsieve_one_to_many
    procedure one_to_many_list
  end interface
  interface pairsieve_from_pointers
    procedure pointers_list
  end interface
  interface pairsieve_filter_into
    procedure filter_array, filter_pairs, filter_candidates
  end interface
  interface pairsieve_filter_split_into
    procedure filter_split
  end interface
  interface pairsieve_retain
    procedure retain_array
  end interface
  interface pairsieve_compact
    procedure compact_integers, compact_reals
  end interface
  interface pairsieve_compact_into
    procedure compact_integers_into, compact_reals_into
  end interface

contains

  subroutine set(table, index, category, mask, group, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer, intent(in) :: index
    integer(IK), intent(in) :: category, mask, group
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_set(table%handle, wide(index), int(category, c_int64_t), int(mask, c_int64_t), &
                            int(group, c_int64_t)), stat, errmsg)
  end subroutine

  type(pairsieve_pairs) function interleaved_list(pairs) result(list)
    integer(IK), intent(in), contiguous, pointer :: pairs(:, :)
    list = new_list(LAYOUT_INTERLEAVED, INDEX_TYPE, address(pairs), extent(pairs, 2))
    call expect_size('the first dimension of the pairs', extent(pairs, 1), 2_c_int64_t, list%problem)
  end function

  type(pairsieve_pairs) function split_list(first, second) result(list)
    integer(IK), intent(in), contiguous, pointer :: first(:), second(:)
    list = new_list(LAYOUT_SPLIT, INDEX_TYPE, address(second), extent(second))
    list%raw%first = address(first)
    call expect_size('the second array of the pairs', extent(second), extent(first), list%problem)
  end function

  type(pairsieve_pairs) function one_to_many_list(shape, candidates) result(list)
    integer, intent(in) :: shape
    integer(IK), intent(in), contiguous, pointer :: candidates(:)
    list = new_list(LAYOUT_ONE_TO_MANY, INDEX_TYPE, address(candidates), extent(candidates))
    list%raw%shape = shape
  end function

  ! Everything counts from 1: each id i reads counts(i) and rows(i), and those rows must be valid.
  type(pairsieve_pairs) function pointers_list(ids, counts, rows, index_mask) result(list)
    integer(IK), intent(in), contiguous, pointer :: ids(:), counts(:)
    type(c_ptr), intent(in), contiguous, pointer :: rows(:)
    integer(IK), intent(in), optional :: index_mask
    list = new_list(LAYOUT_POINTERS, INDEX_TYPE, c_null_ptr, extent(ids))
    list%raw%ids = address(ids)
    list%raw%counts = address(counts)
    list%raw%pointers = address(rows)
    list%raw%rows = extent(counts)
    if (present(index_mask)) call set_index_mask(list, int(index_mask, c_int64_t))
    call expect_size('the array of row pointers', extent(rows), extent(counts), list%problem)
  end function

  subroutine filter_array(sieve, table, pairs, out, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    integer(IK), intent(in), contiguous, target :: pairs(:, :)
    integer(IK), intent(out), contiguous :: out(:, :)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call filter_pairs(sieve, table, interleaved_list(pairs), out, kept, stat, errmsg)
  end subroutine

  subroutine filter_pairs(sieve, table, pairs, out, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_pairs), intent(in) :: pairs
    integer(IK), intent(out), contiguous, target :: out(:, :)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (misfits(pairs, pairs%raw%index_type == INDEX_TYPE .and. pairs%raw%layout /= LAYOUT_ONE_TO_MANY &
                .and. size(out, 1) == 2, stat, errmsg)) return
    call report(c_filter_into(sieve%handle, table%handle, pairs%raw, address(out), extent(out, 2), kept), stat, errmsg)
  end subroutine

  subroutine filter_candidates(sieve, table, pairs, out, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_pairs), intent(in) :: pairs
    integer(IK), intent(out), contiguous, target :: out(:)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (misfits(pairs, pairs%raw%index_type == INDEX_TYPE .and. pairs%raw%layout /= LAYOUT_INTERLEAVED, &
                stat, errmsg)) return
    call report(c_filter_into(sieve%handle, table%handle, pairs%raw, address(out), extent(out), kept), stat, errmsg)
  end subroutine

  subroutine filter_split(sieve, table, pairs, first, second, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_pairs), intent(in) :: pairs
    integer(IK), intent(out), contiguous, target :: first(:), second(:)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (misfits(pairs, pairs%raw%index_type == INDEX_TYPE, stat, errmsg)) return
    call report(c_filter_split_into(sieve%handle, table%handle, pairs%raw, address(first), address(second), &
                                    min(extent(first), extent(second)), kept), stat, errmsg)
  end subroutine

  subroutine retain_array(sieve, table, pairs, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    integer(IK), intent(inout), contiguous, target :: pairs(:, :)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call retain_list(sieve, table, interleaved_list(pairs), kept, stat, errmsg)
  end subroutine

  subroutine compact_integers(sieve, words, items, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    integer(c_int64_t), intent(in), contiguous :: words(:)
    integer(IK), intent(inout), contiguous, target :: items(..)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call compact_any(sieve, words, items, storage_size(items), kept, stat, errmsg)
  end subroutine

  subroutine compact_integers_into(sieve, words, items, out, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    integer(c_int64_t), intent(in), contiguous :: words(:)
    integer(IK), intent(in), contiguous, target :: items(..)
    integer(IK), intent(inout), contiguous, target :: out(..)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call compact_any(sieve, words, items, storage_size(items), kept, stat, errmsg, out)
  end subroutine

  subroutine compact_reals(sieve, words, items, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    integer(c_int64_t), intent(in), contiguous :: words(:)
    real(RK), intent(inout), contiguous, target :: items(..)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call compact_any(sieve, words, items, storage_size(items), kept, stat, errmsg)
  end subroutine

  subroutine compact_reals_into(sieve, words, items, out, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    integer(c_int64_t), intent(in), contiguous :: words(:)
    real(RK), intent(in), contiguous, target :: items(..)
    real(RK), intent(inout), contiguous, target :: out(..)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call compact_any(sieve, words, items, storage_size(items), kept, stat, errmsg, out)
  end subroutine
