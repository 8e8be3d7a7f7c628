! The finder, against a loop over all pairs and images. Coordinates are whole numbers, so distances are exact.
program test_finder
  use, intrinsic :: ieee_arithmetic, only: ieee_quiet_nan, ieee_value
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use pairsieve
  implicit none
  integer, parameter :: n = 40, most = 4000
  type :: atom
    integer :: molecule
    real(real64) :: position(3)
  end type
  type(atom), target :: atoms(n)
  real(real64), target :: packed(3, n)
  real(real32), target :: columns(n, 3), padded(0:3, 0:n - 1), upper(2, n)
  ! Not symmetric, so a transposed cell would fail.
  integer, parameter :: cell(3, 3) = reshape([5, 0, 0, 1, 5, 0, 0, 0, 5], [3, 3])
  ! How often each shape has each other as a neighbour, by shift.
  integer :: expected(n, n, -2:2, -2:2), seen(n, n, -2:2, -2:2)
  type(pairsieve_table) :: table
  type(pairsieve_finder) :: finder
  integer :: pairs(2, most), shifts(3, most), stat
  integer(int64) :: found
  character(200) :: errmsg

  call set_up()
  call points_in_every_form()
  call boxes()
  call periodic_rows()
  call bad_input()
  call pairsieve_finder_free(finder)
  call pairsieve_finder_free(finder)
  call pairsieve_table_free(table)

contains

  include 'check.inc'

  subroutine set_up()
    type(pairsieve_columns) :: filters
    integer :: k
    do k = 1, n
      atoms(k) = atom(mod(k, 7), [mod(k * k, 5), mod(k / 2, 5), mod(k * k / 3, 5)])
      packed(:, k) = atoms(k)%position
    end do
    columns = real(transpose(packed), real32)
    padded(:2, :) = transpose(columns)
    upper = padded(:1, :) + 1
    filters%body = atoms%molecule
    call pairsieve_table_new(filters, table)
    call pairsieve_finder_new(finder)
    call pairsieve_finder_set_threads(finder, 2)
    call pairsieve_finder_set_backend(finder, 'portable')
    call check(pairsieve_finder_backend(finder) == 'portable', 'the backend')
  end subroutine

  ! A half list, with a cutoff of 3 and images up to `reach` cells away along the first two vectors.
  subroutine expect_points(dimensions, reach, spares_images)
    integer, intent(in) :: dimensions, reach
    logical, intent(in) :: spares_images
    integer :: i, j, a, b, offset(3), squared(-reach:reach, -reach:reach)
    expected = 0
    do j = 1, n
      do i = 1, j - 1
        do b = -reach, reach
          do a = -reach, reach
            offset = nint(packed(:, j) - packed(:, i)) + matmul(cell, [a, b, 0])
            squared(a, b) = sum(offset(:dimensions)**2)
          end do
        end do
        where (squared <= 9 .and. (atoms(i)%molecule /= atoms(j)%molecule .or. &
                                   (spares_images .and. squared > minval(squared)))) &
          expected(i, j, -reach:reach, -reach:reach) = 1
      end do
    end do
  end subroutine

  subroutine see(i, j, shift)
    integer, intent(in) :: i, j, shift(3)
    call check(all(abs(shift) <= [2, 2, 0]) .and. min(i, j) >= 1 .and. max(i, j) <= n, 'a pair in range')
    seen(i, j, shift(1), shift(2)) = seen(i, j, shift(1), shift(2)) + 1
  end subroutine

  subroutine check_pairs(query, what)
    type(pairsieve_query), intent(in) :: query
    character(*), intent(in) :: what
    integer(int64) :: wide(2, most), k
    call pairsieve_finder_pairs_into(finder, table, query, wide, found)
    call pairsieve_finder_pairs_into(finder, table, query, pairs, found, shifts)
    seen = 0
    do k = 1, found
      call see(pairs(1, k), pairs(2, k), shifts(:, k))
    end do
    call check(found > 0 .and. all(seen == expected) .and. all(wide(:, :found) == pairs(:, :found)), what)
  end subroutine

  subroutine points_in_every_form()
    type(pairsieve_query) :: query
    query%cutoff = 3
    call expect_points(3, 0, .false.)
    query%points = pairsieve_from_vectors(packed)
    call check_pairs(query, 'packed')
    query%points = pairsieve_from_vectors(padded(:2, :))
    call check_pairs(query, 'a section')
    query%points = pairsieve_from_axes(columns(:, 1), columns(:, 2), columns(:, 3))
    call check_pairs(query, 'columns')
    query%points = pairsieve_from_axes(atoms%position(1), atoms%position(2), atoms%position(3))
    call check_pairs(query, 'components')
    call expect_points(2, 0, .false.)
    query%points = pairsieve_from_axes(packed(1, :), packed(2, :))
    call check_pairs(query, 'two dimensions')
  end subroutine

  subroutine boxes()
    type(pairsieve_query) :: query
    integer :: i, j
    expected = 0
    do concurrent (i=1:n, j=1:n, i < j .and. atoms(i)%molecule /= atoms(j)%molecule)
      if (all(abs(packed(:2, i) - packed(:2, j)) <= 1)) expected(i, j, 0, 0) = 1
    end do
    query%lower = pairsieve_from_axes(columns(:, 1), columns(:, 2))
    query%upper = pairsieve_from_vectors(upper)
    call check_pairs(query, 'boxes')
  end subroutine

  subroutine periodic_rows()
    integer, parameter :: owned = 25
    type(pairsieve_query) :: query
    integer :: offsets(owned + 1), entries(most), i, j, k
    integer(int64) :: wide_offsets(owned + 1), wide_entries(most)
    query%points = pairsieve_from_vectors(packed)
    query%cutoff = 3
    query%cell = cell
    query%periodic(3) = .false.
    call expect_points(3, 2, .false.)
    call check_pairs(query, 'a cell')
    query%excludes_nearest_image_only = .true.
    query%owned = owned
    call expect_points(3, 2, .true.)
    expected(owned + 1:, :, :, :) = 0
    call check_pairs(query, 'ghosts and the nearest image')

    call pairsieve_finder_rows_into(finder, table, query, PAIRSIEVE_HALF, wide_offsets, entries, found)
    call check(all(wide_offsets(2:) - wide_offsets(:owned) == [(sum(expected(i, :, :, :)), i=1, owned)]), 'half rows')
    call pairsieve_finder_rows_into(finder, table, query, PAIRSIEVE_FULL, wide_offsets, wide_entries, found)
    call pairsieve_finder_rows_into(finder, table, query, PAIRSIEVE_FULL, offsets, entries, found, shifts)
    seen = 0
    do i = 1, owned
      do k = offsets(i), offsets(i + 1) - 1
        call see(i, entries(k), shifts(:, k))
      end do
      do j = 1, i - 1
        expected(i, j, :, :) = expected(j, i, 2:-2:-1, 2:-2:-1)
      end do
    end do
    call check(offsets(1) == 1 .and. offsets(owned + 1) == found + 1 .and. all(seen == expected), 'full rows')
    call check(all(wide_offsets == offsets) .and. all(wide_entries(:found) == entries(:found)), 'rows of 64 bits')
  end subroutine

  subroutine refuses(query, status, text)
    type(pairsieve_query), intent(in) :: query
    integer, intent(in) :: status
    character(*), intent(in) :: text
    call pairsieve_finder_pairs_into(finder, table, query, pairs, found, stat=stat, errmsg=errmsg)
    call failed(status, text)
  end subroutine

  subroutine bad_input()
    type(pairsieve_query) :: good, query
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, 'a query has `points`, or else')
    query%lower = pairsieve_from_vectors(upper)
    query%upper = pairsieve_from_vectors(packed(:2, :))
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, 'the same kind and dimensions')
    query%upper = pairsieve_from_vectors(upper(:, 2:))
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, '`upper` has size 39')

    good%points = pairsieve_from_vectors(packed)
    call refuses(good, PAIRSIEVE_BAD_ARGUMENT, '`cutoff` must be positive')
    good%cutoff = 3
    call expect_points(3, 0, .false.)
    call pairsieve_finder_pairs_into(finder, table, good, pairs, found, shifts(:, :3), stat, errmsg)
    call check(stat == PAIRSIEVE_OUTPUT_TOO_SMALL .and. found == sum(expected), 'the size needed')
    call pairsieve_finder_pairs_into(finder, table, good, shifts, found, stat=stat, errmsg=errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'of the pairs has size 3')
    call pairsieve_finder_pairs_into(finder, table, good, pairs, found, shifts(:2, :), stat, errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'of the shifts has size 2')

    query = good
    query%points = pairsieve_from_vectors(columns)
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, 'has size 40, but should have 2 or 3')
    query%points = pairsieve_from_vectors(packed(:, n:1:-1))
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, 'a positive one')
    query%points = pairsieve_from_axes(columns(:, 1), upper(1, :))
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, 'one stride')
    query%points = pairsieve_from_axes(columns(:, 1), columns(2:, 2))
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, 'has size 39')
    query%points = pairsieve_from_vectors(packed(:, :0))
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, 'the query has 0 shapes')
    query = good
    query%max_pairs = 1
    call refuses(query, PAIRSIEVE_TOO_MANY_PAIRS, 'limit of 1')
    query%max_pairs = 0
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, 'must be positive')
    query = good
    query%owned = -1
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, '`owned` is -1')
    query = good
    query%cell = cell(:2, :2)
    call refuses(query, PAIRSIEVE_BAD_ARGUMENT, 'as many dimensions')
    packed(3, 7) = ieee_value(0.0_real64, ieee_quiet_nan)
    call refuses(good, PAIRSIEVE_BAD_COORDINATE, 'shape 7, axis 3')
  end subroutine
end program
