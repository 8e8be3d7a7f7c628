! The Fortran module. In the shared table shapes 1 and 2 have one body, so theirs is the pair that is dropped.
program test_module
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int16, int32, int64, real32, real64
  use pairsieve
  implicit none
  type(pairsieve_table) :: table
  type(pairsieve_sieve) :: sieve
  integer(int64) :: kept
  integer :: stat
  character(200) :: errmsg

  call set_up()
  if (command_argument_count() > 0) call pairsieve_table_remove(table, 4)
  call columns_and_edits()
  call bad_columns()
  call a_copied_handle_is_not_freed()
  call flat_lists()
  call neighbor_lists()
  call payloads()
  call pairsieve_table_free(table)
  call pairsieve_table_free(table)
  call pairsieve_table_remove(table, 1, stat, errmsg)
  call failed(PAIRSIEVE_BAD_POINTER, '`table` is null')
  call pairsieve_sieve_free(sieve)

contains

  include 'check.inc'

  subroutine set_up()
    type(pairsieve_columns) :: columns
    columns%body = [7, 7, 9]
    call pairsieve_table_new(columns, table)
    call pairsieve_sieve_new(sieve)
    call pairsieve_sieve_set_threads(sieve, 1, stat)
    call check(stat == PAIRSIEVE_OK .and. index(pairsieve_version(), '.') > 0, 'set-up')
    call check(pairsieve_engine_name(1) == 'matter' .and. pairsieve_engine_name(0) == '', 'engine names')
  end subroutine

  subroutine decides(edited, a, b, expected, line_name)
    type(pairsieve_table), intent(in) :: edited
    integer, intent(in) :: a, b
    logical, intent(in) :: expected
    character(*), intent(in) :: line_name
    integer, target :: pair(2, 1)
    logical :: keep
    integer :: line
    pair(:, 1) = [a, b]
    call pairsieve_table_judge_pair(edited, a, b, keep, line)
    call pairsieve_count(sieve, edited, pairsieve_interleaved(pair), kept)
    call check((keep .eqv. expected) .and. (kept == 1 .eqv. keep) .and. pairsieve_line_name(line) == line_name, line_name)
  end subroutine

  subroutine columns_and_edits()
    type(pairsieve_columns) :: columns
    type(pairsieve_table) :: edited, copy
    type(pairsieve_shape) :: shape
    integer :: slot, slots
    logical :: excluded

    columns%engine = 'box2d2'
    columns%mask = [-1_int16, -1_int16, -1_int16, -1_int16]
    columns%world = [1, 2, -1, -1]
    columns%is_static = [.false., .false., .true., .true.]
    columns%layer = [1, 1, 2, 1]
    columns%layer_matrix = reshape([.true., .false., .false., .true.], [2, 2])
    columns%exclusions = reshape([4, 1], [2, 1])
    call pairsieve_table_new(columns, edited)
    call decides(edited, 1, 2, .false., 'world')
    call decides(edited, 3, 4, .false., 'static')
    call decides(edited, 1, 4, .false., 'excluded')
    call decides(edited, 1, 3, .false., 'layers')
    call decides(edited, 2, 4, .true., 'layers')
    call pairsieve_table_shape(edited, 3, shape)
    call check(shape%mask == 65535 .and. shape%layer == 2 .and. shape%is_static, 'shape')

    call pairsieve_table_free(edited)
    call pairsieve_table_clone(table, edited)
    call pairsieve_table_set(edited, 3, 1, 0, 0)
    call decides(edited, 1, 3, .false., 'masks')
    call pairsieve_table_clone(edited, copy)
    call pairsieve_table_set(edited, 3, ibset(1_int64, 40), -1_int64, 0_int64)
    call decides(edited, 1, 3, .true., 'masks')
    call decides(copy, 1, 3, .false., 'masks')
    call pairsieve_table_exclude(edited, 3, 1)
    call pairsieve_table_is_excluded(edited, 1, 3, excluded)
    call check(excluded, 'exclude')
    call pairsieve_table_unexclude(edited, 1, 3)
    call decides(edited, 1, 3, .true., 'masks')
    call pairsieve_table_set_shape(edited, 3, pairsieve_shape(category=1, mask=-1, group=0, body=7))
    call decides(edited, 1, 3, .false., 'body')
    call pairsieve_table_force(edited, 3, 1)
    call pairsieve_table_is_forced(edited, 1, 3, excluded)
    call check(excluded, 'force')
    call decides(edited, 1, 3, .true., 'forced')
    call pairsieve_table_unforce(edited, 1, 3)
    call pairsieve_table_force_bodies(edited, 7, 7)
    call pairsieve_table_are_bodies_forced(edited, 7_int64, 7_int64, excluded)
    call check(excluded, 'force_bodies')
    call pairsieve_table_unforce_bodies(edited, 7, 7)
    call pairsieve_table_collides(edited, 1, 3, excluded)
    call check(.not. excluded, 'collides')
    call pairsieve_table_exclude_bodies(edited, 7_int64, huge(1_int64))
    call pairsieve_table_are_bodies_excluded(edited, huge(1_int64), 7_int64, excluded)
    call check(excluded, 'exclude_bodies')
    call pairsieve_table_unexclude_bodies(edited, 7_int64, huge(1_int64))
    call pairsieve_table_remove(edited, 2)
    call pairsieve_table_remove(edited, 2, stat, errmsg)
    call failed(PAIRSIEVE_REMOVED_SHAPE, 'shape 2 was removed')
    call pairsieve_table_default_shape(edited, shape)
    call pairsieve_table_insert(edited, shape, slot)
    call pairsieve_table_len(edited, slots)
    call check(slot == 2 .and. slots == 3, 'insert')
    call pairsieve_table_free(edited)
    call pairsieve_table_free(copy)
  end subroutine

  subroutine bad_columns()
    type(pairsieve_columns) :: columns
    type(pairsieve_table) :: made
    columns%category = [1, 2**24]
    columns%body = [1, 2, 3]
    call pairsieve_table_new(columns, made, stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'body has size 3, but should have 2')
    deallocate (columns%body)
    columns%engine = 'box2d2'
    call pairsieve_table_new(columns, made, stat, errmsg)
    call failed(PAIRSIEVE_OUT_OF_RANGE, 'shape 2: category')
    columns%exclusions = reshape([1, 2], [1, 2])
    call pairsieve_table_new(columns, made, stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'first dimension of exclusions')
    call pairsieve_table_clone(pairsieve_table(), made, stat, errmsg)
    call failed(PAIRSIEVE_BAD_POINTER, 'null')
    call check(.not. c_associated(made%handle), 'no table after an error')
  end subroutine

  ! As OpenMP's firstprivate does.
  subroutine a_copied_handle_is_not_freed()
    type(pairsieve_sieve) :: own
    own = sieve
    call pairsieve_sieve_new(own)
    call pairsieve_sieve_free(own)
    call decides(table, 1, 2, .false., 'body')
  end subroutine

  subroutine flat_lists()
    integer(int32), target :: pairs(2, 3), out(2, 3), triples(3, 3)
    integer(int64), target :: wide(2, 3), first(2), second(2), a(2), b(2), words(1), positions(3)
    type(pairsieve_totals) :: totals
    type(pairsieve_dropped_kinds) :: kinds(4)

    pairs = reshape([1, 2, 1, 3, 2, 3], [2, 3])
    call pairsieve_filter_into(sieve, table, pairs, out, kept)
    call check(kept == 2 .and. all(out(:, :2) == pairs(:, 2:)), 'filter_into')
    call pairsieve_filter_into(sieve, table, pairs(:, :0), out(:, :0), kept)
    call check(kept == 0, 'no pairs')
    call pairsieve_mask_into(sieve, table, pairsieve_interleaved(pairs), words, kept)
    call pairsieve_positions_into(sieve, table, pairsieve_interleaved(pairs), positions, kept)
    call check(words(1) == 6 .and. all(positions(:2) == [2, 3]), 'mask and positions')
    call pairsieve_breakdown(sieve, table, pairsieve_interleaved(pairs), kinds, totals)
    call check(totals%dropped_by(PAIRSIEVE_LINE_BODY) == 1 .and. totals%kinds == 1 .and. kinds(1)%dropped == 1, 'breakdown')

    call pairsieve_filter_into(sieve, table, pairs, out(:, :1), kept, stat, errmsg)
    call failed(PAIRSIEVE_OUTPUT_TOO_SMALL, '2 are needed')
    call check(kept == 2, 'the size needed')
    call pairsieve_filter_into(sieve, table, pairsieve_interleaved(pairs), wide, kept, stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'must have the kind')
    call pairsieve_filter_into(sieve, table, pairsieve_interleaved(pairs), out(:, 1), kept, stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'must have the kind')

    triples = 0
    triples(:2, :) = pairs
    call pairsieve_retain(sieve, table, triples, kept, stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'first dimension of the pairs has size 3')
    call pairsieve_retain(sieve, table, triples(2:, :), kept, stat, errmsg)
    call failed(PAIRSIEVE_INDEX_OUT_OF_RANGE, 'pair 1: index 0')
    call pairsieve_retain(sieve, table, triples(:2, :), kept)
    call check(kept == 2 .and. all(triples(:2, :2) == pairs(:, 2:)) .and. all(triples(3, :) == 0), 'retain a section')
    wide = pairs
    call pairsieve_retain(sieve, table, wide, kept)
    call check(kept == 2 .and. all(wide(:, :2) == pairs(:, 2:)), 'retain 64 bits')

    first = 1
    second = [2, 3]
    call pairsieve_filter_split_into(sieve, table, pairsieve_split(first, second), a, b, kept)
    call check(kept == 1 .and. a(1) == 1 .and. b(1) == 3, 'split')
    call pairsieve_filter_into(sieve, table, pairsieve_one_to_many(3, second), a, kept)
    call check(kept == 1 .and. a(1) == 2, 'one to many')
    call pairsieve_count(sieve, table, pairsieve_split(first, positions), kept, stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'second array of the pairs has size 3')
    call pairsieve_retain(sieve, table, pairsieve_split(first, second), kept)
    call check(kept == 1 .and. second(1) == 3, 'retain split')
  end subroutine

  subroutine neighbor_lists()
    integer(int32), parameter :: flagged = ibset(3, 30)
    integer(int32), target :: offsets(3), entries(4), counts(3), ids(2), row1(2), row2(1), bounds(3), out(4)
    integer(int64), target :: wide_offsets(3), wide_entries(4), wide_bounds(3), wide_out(4)
    type(c_ptr), target :: rows(3)

    offsets = [1, 3, 4]
    entries = [2, 3, 3, 0]
    wide_offsets = offsets
    wide_entries = entries
    call pairsieve_filter_neighbors_into(sieve, table, pairsieve_from_offsets(offsets, entries), bounds, out, kept)
    call check(all(bounds == [1, 2, 3]) .and. all(out(:2) == 3), 'offsets')
    call pairsieve_filter_neighbors_into(sieve, table, pairsieve_from_offsets(wide_offsets, entries), wide_bounds, out, kept)
    call check(all(wide_bounds == [1, 2, 3]), 'wide offsets')
    call pairsieve_filter_neighbors_into(sieve, table, pairsieve_from_offsets(wide_offsets, wide_entries), &
                                         wide_bounds, wide_out, kept)
    call check(all(wide_out(:2) == 3), 'wide entries')
    call pairsieve_filter_neighbors_into(sieve, table, pairsieve_from_offsets(wide_offsets, entries), bounds, out, kept, &
                                         stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'must have the kind')

    counts = [2, 1, 0]
    call pairsieve_filter_neighbors_into(sieve, table, pairsieve_from_padded(wide_offsets, counts, entries), bounds, out, kept)
    call check(all(bounds == [1, 1, 0]) .and. out(1) == 3 .and. out(3) == 3, 'padded')
    call pairsieve_retain(sieve, table, pairsieve_from_offsets(offsets, entries), kept)
    call check(all(offsets == [1, 2, 3]) .and. entries(1) == 3, 'retain offsets')
    call pairsieve_count(sieve, table, pairsieve_from_offsets(offsets, entries, index_mask=0), kept, stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'no bit')
    offsets(3) = 9
    call pairsieve_count(sieve, table, pairsieve_from_offsets(offsets, entries), kept, stat, errmsg)
    call failed(PAIRSIEVE_BAD_OFFSET, 'offset 3 is 9')

    ids = [2, 1]
    row1 = [2, flagged]
    row2 = 3
    rows = [c_loc(row1), c_loc(row2), c_null_ptr]
    call pairsieve_retain(sieve, table, pairsieve_from_pointers(ids, counts, rows, index_mask=2**29 - 1), kept)
    call check(kept == 2 .and. all(counts == [1, 1, 0]) .and. row1(1) == flagged, 'pointers')
  end subroutine

  subroutine payloads()
    integer(int64), parameter :: words(1) = 5
    integer(int64), allocatable :: began(:), ended(:)
    real(real64) :: shifts(3, 3), kept_shifts(3, 2)
    real(real32) :: distances(3)
    integer :: tags(2, 3), kept_tags(2), k

    shifts = reshape([(k, k=1, 9)], [3, 3])
    call pairsieve_compact_into(sieve, words, shifts, kept_shifts, kept)
    call check(kept == 2 .and. all(nint(kept_shifts(:, 2)) == [7, 8, 9]), 'compact_into')
    call pairsieve_compact_into(sieve, words, shifts, kept_shifts(:2, :), kept, stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'all but the last extent')
    distances = [1, 2, 3]
    call pairsieve_compact(sieve, words, distances, kept)
    call check(all(nint(distances(:2)) == [1, 3]), 'compact')
    tags = reshape([(k, k=1, 6)], [2, 3])
    call pairsieve_compact_into(sieve, words, tags(2, :), kept_tags, kept)
    call pairsieve_compact(sieve, words, tags(1, :), kept)
    call check(all(kept_tags == [2, 6]) .and. all(tags(1, :2) == [1, 5]) .and. all(tags(2, :) == [2, 4, 6]), 'sections')

    call pairsieve_changes(words, [6_int64], began, ended)
    call check(size(began) == 1 .and. size(ended) == 1 .and. all(began == 2) .and. all(ended == 1), 'changes')
  end subroutine
end program
