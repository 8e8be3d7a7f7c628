! The body of a module for neighbour lists with entries of kind IK and offsets of kind OK,
! which C calls INDEX_TYPE and OFFSET_TYPE.

  private
  public :: pairsieve_from_offsets, pairsieve_from_padded, pairsieve_filter_neighbors_into, pairsieve_finder_rows_into

  interface pairsieve_from_offsets
    procedure offsets_list
  end interface
  interface pairsieve_from_padded
    procedure padded_list
  end interface
  interface pairsieve_filter_neighbors_into
    procedure filter_neighbors
  end interface
  interface pairsieve_finder_rows_into
    procedure find_rows, find_all_rows
  end interface

contains

  type(pairsieve_pairs) function offsets_list(offsets, entries, index_mask) result(list)
    integer(OK), intent(in), contiguous, pointer :: offsets(:)
    integer(IK), intent(in), contiguous, pointer :: entries(:)
    integer(IK), intent(in), optional :: index_mask
    list = new_list(LAYOUT_OFFSETS, INDEX_TYPE, address(entries), extent(entries))
    list%raw%offset_type = OFFSET_TYPE
    list%raw%offsets = address(offsets)
    list%raw%rows = max(extent(offsets) - 1, 0_c_int64_t)
    if (present(index_mask)) call set_index_mask(list, int(index_mask, c_int64_t))
  end function

  type(pairsieve_pairs) function padded_list(starts, counts, entries, index_mask) result(list)
    integer(OK), intent(in), contiguous, pointer :: starts(:)
    integer(IK), intent(in), contiguous, pointer :: counts(:), entries(:)
    integer(IK), intent(in), optional :: index_mask
    list = new_list(LAYOUT_PADDED, INDEX_TYPE, address(entries), extent(entries))
    list%raw%offset_type = OFFSET_TYPE
    list%raw%offsets = address(starts)
    list%raw%counts = address(counts)
    list%raw%rows = extent(counts)
    if (present(index_mask)) call set_index_mask(list, int(index_mask, c_int64_t))
    call expect_size('counts', extent(counts), extent(starts), list%problem)
  end function

  subroutine filter_neighbors(sieve, table, pairs, bounds, entries, kept, stat, errmsg)
    type(pairsieve_sieve), intent(inout) :: sieve
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_pairs), intent(in) :: pairs
    integer(OK), intent(out), contiguous, target :: bounds(:)
    integer(IK), intent(out), contiguous, target :: entries(:)
    integer(c_int64_t), intent(out) :: kept
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: bound_type
    bound_type = merge(pairs%raw%offset_type, pairs%raw%index_type, pairs%raw%layout == LAYOUT_OFFSETS)
    if (misfits(pairs, pairs%raw%index_type == INDEX_TYPE .and. bound_type == OFFSET_TYPE, stat, errmsg)) return
    call report(c_filter_neighbors_into(sieve%handle, table%handle, pairs%raw, address(bounds), extent(bounds), &
                                        address(entries), extent(entries), kept), stat, errmsg)
  end subroutine

  subroutine find_rows(finder, table, query, listing, offsets, entries, found, shifts, stat, errmsg)
    type(pairsieve_finder), intent(inout) :: finder
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_query), intent(in), target :: query
    integer, intent(in) :: listing
    integer(OK), intent(out), contiguous, target :: offsets(:)
    integer(IK), intent(out), contiguous, target :: entries(:)
    integer(c_int64_t), intent(out) :: found
    integer(c_int32_t), intent(out), contiguous, target, optional :: shifts(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(pairsieve_outputs) :: outputs
    outputs%listing = listing
    outputs%offsets = output_at(address(offsets), OFFSET_TYPE, shape(offsets, c_int64_t))
    outputs%j = output_at(address(entries), INDEX_TYPE, shape(entries, c_int64_t))
    if (present(shifts)) outputs%shifts = output_at(address(shifts), TYPE_I32, shape(shifts, c_int64_t))
    call pairsieve_finder_find(finder, query, outputs, found, table, stat=stat, errmsg=errmsg)
  end subroutine

  subroutine find_all_rows(finder, query, listing, offsets, entries, found, shifts, stat, errmsg)
    type(pairsieve_finder), intent(inout) :: finder
    type(pairsieve_query), intent(in), target :: query
    integer, intent(in) :: listing
    integer(OK), intent(out), contiguous, target :: offsets(:)
    integer(IK), intent(out), contiguous, target :: entries(:)
    integer(c_int64_t), intent(out) :: found
    integer(c_int32_t), intent(out), contiguous, target, optional :: shifts(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(pairsieve_outputs) :: outputs
    outputs%listing = listing
    outputs%offsets = output_at(address(offsets), OFFSET_TYPE, shape(offsets, c_int64_t))
    outputs%j = output_at(address(entries), INDEX_TYPE, shape(entries, c_int64_t))
    if (present(shifts)) outputs%shifts = output_at(address(shifts), TYPE_I32, shape(shifts, c_int64_t))
    call pairsieve_finder_find(finder, query, outputs, found, stat=stat, errmsg=errmsg)
  end subroutine
