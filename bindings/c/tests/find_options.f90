! pairsieve_finder_find with each option, against a loop over all pairs. Lengths are whole or half numbers.
module neighbor_list
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use pairsieve
  implicit none
  integer(int64), allocatable, target :: i(:), j(:)
  integer, allocatable, target :: shifts(:, :)
  real(real64), allocatable, target :: vectors(:, :), distances(:)
contains
  subroutine make_room(outputs, entries)
    type(pairsieve_outputs), intent(inout) :: outputs
    integer(int64), intent(in) :: entries
    if (allocated(i)) deallocate (i, j, shifts, vectors, distances)
    allocate (i(entries), j(entries), shifts(3, entries), vectors(3, entries), distances(entries))
    outputs%i = pairsieve_into(i)
    outputs%j = pairsieve_into(j)
    outputs%shifts = pairsieve_into(shifts)
    outputs%vectors = pairsieve_into(vectors)
    outputs%distances = pairsieve_into(distances)
  end subroutine
end module

program test_options
  use neighbor_list
  implicit none
  integer, parameter :: own = 20, both = 32, systems(5) = [1, 9, 9, 10, own + 1], other_systems(5) = [1, 6, 7, 7, 13]
  ! Not symmetric, so a transposed cell would fail.
  integer, parameter :: sheared(3, 3) = reshape([5, 0, 0, 1, 5, 0, 0, 0, 4], [3, 3])
  integer, parameter :: plain(3, 3) = reshape([4, 0, 0, 0, 5, 0, 0, 0, 6], [3, 3])
  real(real64), target :: x(3, both), corners(3, both)
  type(pairsieve_finder) :: finder
  integer :: bodies(both), stat, turn
  integer(int64) :: found
  character(200) :: errmsg

  do turn = 1, both
    x(:, turn) = [mod(turn * turn / 2, 4), mod(turn / 2, 4), mod(turn * turn / 3, 4)]
    bodies(turn) = mod(turn, 7)
  end do
  corners = x + 2
  call pairsieve_finder_new(finder)
  do turn = 0, 23
    call check_scene(turn)
  end do
  call pairsieve_finder_release_memory(finder)
  call two_sets_of_boxes()
  call bad_queries()
  call bad_outputs()
  call pairsieve_finder_free(finder)

contains

  include 'check.inc'

  subroutine check_scene(turn)
    integer, intent(in) :: turn
    type(pairsieve_query) :: query
    type(pairsieve_columns) :: columns
    ! One that is not allocated is an absent argument.
    type(pairsieve_table), allocatable :: table
    real(real64) :: reach(both, both), cells(3, 3, 4)
    logical :: periodic(3, 4)
    integer :: n, k, system(both)

    n = merge(both, own, mod(turn / 6, 2) == 1)
    query%points = pairsieve_from_vectors(x(:, :own))
    if (n == both) query%other_points = pairsieve_from_vectors(x(:, own + 1:))
    query%is_strict = mod(turn / 2 + turn / 12, 2) == 1
    select case (mod(turn, 3))
    case (0)
      query%cutoff = 2
      reach = 2
    case (1)
      query%radii = [(mod(k, 4) / 2.0, k=1, n)]
      reach(:n, :n) = spread(query%radii, 1, n) + spread(query%radii, 2, n)
    case default
      query%types = [(1 + mod(k, 2), k=1, n)]
      query%cutoffs = reshape([3, 1, 1, 2], [2, 2])
      reach(:n, :n) = query%cutoffs(query%types, query%types)
    end select

    system = 1
    if (mod(turn, 4) == 3 .or. turn >= 16) then
      query%systems = systems
      if (n == both) query%other_systems = other_systems
      system = [(count(systems <= k), k=1, own), (count(other_systems <= k), k=1, both - own)]
    end if
    cells = reshape([sheared, plain, sheared, plain], shape(cells))
    query%periodic(3) = turn < 4
    periodic = spread(query%periodic, 2, 4)
    select case (mod(turn, 4))
    case (0)
      periodic = .false.
    case (1)
      query%cell_lengths = [4, 5, merge(6, 0, query%periodic(3))]
      cells = spread(plain, 3, 4)
    case (2)
      query%cell = sheared
      cells = spread(sheared, 3, 4)
    case default
      query%cells = cells
      if (turn > 8) periodic(1, 4) = .false.
      if (turn > 8) query%cells_periodic = periodic
    end select

    if (mod(turn, 5) < 2) then
      allocate (table)
      columns%body = bodies(:n)
      call pairsieve_table_new(columns, table)
    end if
    call compare(query, n - own, reach, system, cells, periodic, mod(turn / 3, 2) == 1, table)
    if (allocated(table)) call pairsieve_table_free(table)
  end subroutine

  subroutine compare(query, others, reach, system, cells, periodic, has_rows, table)
    type(pairsieve_query), intent(in) :: query
    integer, intent(in) :: others, system(:)
    real(real64), intent(in) :: reach(:, :), cells(:, :, :)
    logical, intent(in) :: periodic(:, :), has_rows
    type(pairsieve_table), intent(in), optional :: table
    type(pairsieve_outputs) :: outputs
    integer(int64), target :: offsets(own + 1)
    integer(int64) :: k, half
    logical :: missing(own, own, -1:1, -1:1, -1:1)
    integer :: a, b, first, image, s(3)
    real(real64) :: vector(3)

    first = merge(own, 0, others > 0)
    missing = .false.
    do a = 1, own
      do b = first + 1, own + others
        if (system(a) /= system(b) .or. (present(table) .and. bodies(a) == bodies(b))) cycle
        do image = 0, 26
          s = [mod(image, 3), mod(image / 3, 3), image / 9] - 1
          if (any(s /= 0 .and. .not. periodic(:, system(a))) .or. (a == b .and. all(s == 0))) cycle
          vector = x(:, b) - x(:, a) + matmul(cells(:, :, system(a)), real(s, real64))
          missing(a, b - first, s(1), s(2), s(3)) = &
            merge(sum(vector**2) < reach(a, b)**2, sum(vector**2) <= reach(a, b)**2, query%is_strict)
        end do
      end do
    end do

    outputs%listing = PAIRSIEVE_FULL
    if (has_rows) outputs%offsets = pairsieve_into(offsets)
    call pairsieve_finder_find(finder, query, outputs, found, table, make_room)
    call pairsieve_finder_count(finder, query, half, table)
    call check(found > 0 .and. found == count(missing) .and. found == half * merge(1, 2, others > 0), 'the count')
    do k = 1, found
      s = shifts(:, k)
      call check(all(abs(s) <= 1) .and. min(i(k), j(k)) >= 1 .and. max(i(k), j(k)) <= own, 'an entry in range')
      call check(missing(i(k), j(k), s(1), s(2), s(3)), 'an expected entry, once')
      missing(i(k), j(k), s(1), s(2), s(3)) = .false.
      vector = x(:, first + j(k)) - x(:, i(k)) + matmul(cells(:, :, system(i(k))), real(s, real64))
      call check(all(abs([vectors(:, k) - vector, distances(k) - norm2(vector)]) < 1e-12), 'its vector and distance')
      if (has_rows) call check(offsets(i(k)) <= k .and. k < offsets(i(k) + 1), 'its row')
    end do
  end subroutine

  subroutine two_sets_of_boxes()
    type(pairsieve_query) :: query
    type(pairsieve_outputs) :: outputs
    integer, target :: pairs(2, own * both), again(2, own * both)
    integer :: offsets(own + 1), entries(own * both), a, b
    logical :: expected(own, both - own)
    expected = reshape([((all(abs(x(:, a) - x(:, b)) < 2), a=1, own), b=own + 1, both)], shape(expected))
    query%lower = pairsieve_from_vectors(x(:, :own))
    query%upper = pairsieve_from_vectors(corners(:, :own))
    query%other_lower = pairsieve_from_vectors(x(:, own + 1:))
    query%other_upper = pairsieve_from_vectors(corners(:, own + 1:))
    query%is_strict = .true.
    pairs = 0
    outputs%pairs = pairsieve_into(pairs)
    call pairsieve_finder_find(finder, query, outputs, found)
    call check(found == count(expected) .and. all([(expected(pairs(1, a), pairs(2, a)), a=1, int(found))]), 'boxes')
    call pairsieve_finder_pairs_into(finder, query, again, found)
    call check(all(again(:, :found) == pairs(:, :found)), 'pairs without a table')
    call pairsieve_finder_rows_into(finder, query, PAIRSIEVE_HALF, offsets, entries, found)
    call check(all(offsets(2:) - offsets(:own) == count(expected, 2)), 'rows without a table')
  end subroutine

  subroutine refuses(query, text)
    type(pairsieve_query), intent(in) :: query
    character(*), intent(in) :: text
    call pairsieve_finder_count(finder, query, found, stat=stat, errmsg=errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, text)
  end subroutine

  subroutine bad_queries()
    type(pairsieve_query) :: good, query
    type(pairsieve_table) :: unmade
    good%points = pairsieve_from_vectors(x(:, :3))
    query = good
    query%radii = [1, -1, 1]
    call refuses(query, '`radii[2]` is negative')
    query%other_points = good%points
    call refuses(query, '`radii` has size 3, but should have 6')
    query%other_points = pairsieve_from_vectors(x(:2, :))
    call refuses(query, 'like the first')
    query = good
    query%types = [1, 2, 0]
    call refuses(query, 'go together')
    query%cutoffs = reshape([1, 1, 1, 1], [2, 2])
    call refuses(query, '`types[3]` lies outside')
    query%cutoffs(1, 2) = -1
    call refuses(query, '`cutoffs[1, 2]` is negative')
    query%cutoffs = reshape([1, 1], [2, 1])
    call refuses(query, 'square')

    good%cutoff = 1
    query = good
    query%systems = [0, 3]
    call refuses(query, '`query.systems[1]` is 0, but must be 1')
    query%systems = [1, 3, 2, 4]
    call refuses(query, '`systems[3]` is below')
    query%systems = [1, 3, 4]
    query%cells = reshape([plain], [3, 3, 1])
    call refuses(query, '`cells` has size 1, but should have 2')
    query%cells = reshape([plain, 0 * plain], [3, 3, 2])
    call refuses(query, '`cell[2]`')
    query%cells_periodic = reshape([.true., .true.], [1, 2])
    call refuses(query, '`cells_periodic` must have the shape')
    query = good
    query%cell_lengths = [4, 4, 0]
    call refuses(query, '`query.cell_lengths[3]` is 0, but a `periodic` axis')
    query%cell = plain
    call refuses(query, 'only one of')
    call pairsieve_finder_count(finder, good, found, unmade, stat=stat, errmsg=errmsg)
    call failed(PAIRSIEVE_BAD_POINTER, '`table` is null')
  end subroutine

  subroutine bad_outputs()
    type(pairsieve_query) :: query
    type(pairsieve_outputs) :: outputs(5)
    real(real32), target :: narrow(9)
    integer, target :: short(9), square(3, 3)
    integer(int64), target :: wide(9)
    character(40), parameter :: texts(5) = [character(40) :: 'reals of the kind of the points', 'of one kind', &
                                            'must have rank 1', '`offsets` is empty', 'the shifts must have rank 2']
    integer :: k
    query%points = pairsieve_from_vectors(x(:2, :3))
    query%cutoff = 9
    outputs(1)%distances = pairsieve_into(narrow)
    outputs(2)%i = pairsieve_into(short)
    outputs(2)%j = pairsieve_into(wide)
    outputs(3)%j = pairsieve_into(square)
    outputs(4)%offsets = pairsieve_into(short(:0))
    outputs(5)%shifts = pairsieve_into(short)
    do k = 1, size(texts)
      call pairsieve_finder_find(finder, query, outputs(k), found, stat=stat, errmsg=errmsg)
      call failed(PAIRSIEVE_BAD_ARGUMENT, trim(texts(k)))
    end do
    call pairsieve_finder_find(finder, query, outputs(1), found, allocate=make_room, stat=stat, errmsg=errmsg)
    call failed(PAIRSIEVE_BAD_ARGUMENT, 'the vectors has size 3, but should have 2')
  end subroutine
end program
