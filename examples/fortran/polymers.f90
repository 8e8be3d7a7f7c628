! Polymer chains and solvent on a lattice between two walls. OpenMP threads share one table, and
! each filters the pairs of its own planes. Every result is compared with a plain test of each pair.
!
! `--omit` leaves the bonds out of the table, to show the comparison fail.
program polymers
  use, intrinsic :: iso_fortran_env, only: int64
  use pairsieve
  implicit none

  integer, parameter :: edge = 48, sites = edge**3, chain_length = 8, steps = 3
  integer, parameter :: wall = 1, monomer = 2, solvent = 4, everything = -1
  ! Half of a site's 26 neighbours, so that each pair comes once.
  integer, parameter :: most_pairs_a_plane = 13 * edge**2

  integer :: species(sites)
  logical :: bonded_to_next(sites)
  type(pairsieve_table) :: table
  integer(int64) :: offered, kept
  integer :: step, threads
  character(8) :: option

  call get_command_argument(1, option)
  if (option /= '' .and. option /= '--omit') error stop 'usage: polymers [--omit]'
  call make_scene()
  call make_table(with_bonds=option /= '--omit')
  do step = 1, steps
    call filter_planes(offered, kept, threads)
    print '(4(a, i0), a)', 'step ', step, ': ', kept, ' of ', offered, ' pairs kept on ', threads, ' threads'
    ! Edits come between parallel regions, while no thread reads the table.
    call break_bonds(step)
  end do
  call pairsieve_table_free(table)

contains

  pure integer function site(x, y, z)
    integer, intent(in) :: x, y, z
    site = 1 + modulo(x, edge) + edge * (modulo(y, edge) + edge * z)
  end function

  subroutine make_scene()
    integer :: x, y, z, here
    do z = 0, edge - 1
      do y = 0, edge - 1
        do x = 0, edge - 1
          here = site(x, y, z)
          species(here) = merge(monomer, solvent, mod(x / chain_length + y + 2 * z, 3) == 0)
          if (z == 0 .or. z == edge - 1) species(here) = wall
          bonded_to_next(here) = species(here) == monomer .and. mod(x + 1, chain_length) /= 0
        end do
      end do
    end do
  end subroutine

  subroutine make_table(with_bonds)
    logical, intent(in) :: with_bonds
    type(pairsieve_columns) :: columns
    integer :: here
    columns%category = species
    ! The solvent is an ideal gas: it does not meet itself.
    columns%mask = merge(not(solvent), everything, species == solvent)
    columns%is_static = species == wall
    call pairsieve_table_new(columns, table)
    do here = 1, sites
      if (with_bonds .and. bonded_to_next(here)) call pairsieve_table_exclude(table, here, here + 1)
    end do
  end subroutine

  subroutine break_bonds(first)
    integer, intent(in) :: first
    integer :: here
    do here = first, sites - 1, 17
      bonded_to_next(here) = .false.
      call pairsieve_table_unexclude(table, here, here + 1)
    end do
  end subroutine

  subroutine filter_planes(offered, kept, threads)
    integer(int64), intent(out) :: offered, kept
    integer, intent(out) :: threads
    type(pairsieve_sieve) :: sieve
    integer, allocatable :: pairs(:, :), survivors(:, :)
    integer(int64) :: survived
    integer :: z, found

    offered = 0
    kept = 0
    threads = 0
    ! `firstprivate`, so that each thread's sieve starts out empty.
    !$omp parallel firstprivate(sieve) private(pairs, survivors, survived, found) reduction(+:offered, kept, threads)
    call pairsieve_sieve_new(sieve)
    allocate (pairs(2, most_pairs_a_plane), survivors(2, most_pairs_a_plane))
    !$omp do schedule(static)
    do z = 0, edge - 1
      call find_pairs(z, pairs, found)
      call pairsieve_filter_into(sieve, table, pairs(:, :found), survivors, survived)
      if (.not. agrees(pairs(:, :found), survivors(:, :survived))) error stop 'pairsieve and the plain test disagree'
      offered = offered + found
      kept = kept + survived
      threads = 1
    end do
    call pairsieve_sieve_free(sieve)
    !$omp end parallel
  end subroutine

  ! The broad phase. The box is periodic in x and y.
  pure subroutine find_pairs(z, pairs, found)
    integer, intent(in) :: z
    integer, intent(out) :: pairs(:, :), found
    integer :: x, y, neighbor, dx, dy, dz
    found = 0
    do y = 0, edge - 1
      do x = 0, edge - 1
        do neighbor = 14, 26
          dx = mod(neighbor, 3) - 1
          dy = mod(neighbor / 3, 3) - 1
          dz = neighbor / 9 - 1
          if (z + dz == edge) cycle
          found = found + 1
          pairs(:, found) = [site(x, y, z), site(x + dx, y + dy, z + dz)]
        end do
      end do
    end do
  end subroutine

  pure logical function agrees(pairs, survivors)
    integer, intent(in) :: pairs(:, :), survivors(:, :)
    integer, allocatable :: expected(:)
    integer :: k
    expected = pack([(k, k=1, size(pairs, 2))], interact(pairs(1, :), pairs(2, :)))
    agrees = size(expected) == size(survivors, 2)
    if (agrees) agrees = all(pairs(:, expected) == survivors)
  end function

  elemental logical function interact(a, b)
    integer, intent(in) :: a, b
    if (species(a) == monomer .and. species(b) == monomer) then
      interact = .not. (abs(a - b) == 1 .and. bonded_to_next(min(a, b)))
    else
      interact = species(a) /= species(b)
    end if
  end function
end program
