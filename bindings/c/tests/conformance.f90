! conformance ENGINE.csv...: every backend gives the verdicts that were recorded from each engine.
program conformance
  use, intrinsic :: iso_fortran_env, only: int64
  use pairsieve
  implicit none
  integer, parameter :: rows = 2000
  character(4096) :: path
  integer :: argument

  if (command_argument_count() == 0 .or. pairsieve_backend_name(2) == '') error stop 'nothing to check'
  do argument = 1, command_argument_count()
    call get_command_argument(argument, path)
    call check_file(trim(path))
  end do

contains

  subroutine check_file(file)
    character(*), intent(in) :: file
    type(pairsieve_columns) :: columns
    type(pairsieve_table) :: table
    type(pairsieve_sieve) :: sieve
    logical :: collides(rows)
    integer :: pairs(2, rows), out(2, rows), backend, k
    integer(int64) :: kept

    columns%engine = file(index(file, '/', back=.true.) + 1:len(file) - len('.csv'))
    call read_rows(file, columns, collides)
    call pairsieve_table_new(columns, table)
    call pairsieve_sieve_new(sieve)
    pairs = reshape([(k, k=1, 2 * rows)], shape(pairs))
    backend = 1
    do while (pairsieve_backend_name(backend) /= '')
      call pairsieve_sieve_set_backend(sieve, pairsieve_backend_name(backend))
      if (pairsieve_sieve_backend(sieve) /= pairsieve_backend_name(backend)) error stop 'another backend ran'
      call pairsieve_filter_into(sieve, table, pairs, out, kept)
      if (kept /= rows / 2 .or. kept /= count(collides)) error stop 'wrong count for '//file
      if (any(out(1, :kept) /= pack(pairs(1, :), collides))) error stop 'wrong verdict in '//file
      print '(4a)', trim(columns%engine), ' on ', trim(pairsieve_sieve_backend(sieve)), ': the verdicts agree'
      backend = backend + 1
    end do
    call pairsieve_sieve_free(sieve)
    call pairsieve_table_free(table)
  end subroutine

  subroutine read_rows(file, columns, collides)
    character(*), intent(in) :: file
    type(pairsieve_columns), intent(inout) :: columns
    logical, intent(out) :: collides(rows)
    character(256) :: header
    character(24) :: fields(9)
    integer :: unit, row, side, k

    allocate (columns%category(2 * rows), columns%mask(2 * rows), columns%group(2 * rows), columns%mode(2 * rows))
    open (newunit=unit, file=file, status='old', action='read')
    read (unit, '(a)') header
    fields = 'and'
    do row = 1, rows
      read (unit, *) fields(:merge(9, 7, index(header, 'mode_a') > 0))
      collides(row) = fields(7) == '1'
      do side = 0, 1
        k = 2 * row - 1 + side
        read (fields(3 * side + 1)(3:), '(z22)') columns%category(k)
        read (fields(3 * side + 2)(3:), '(z22)') columns%mask(k)
        read (fields(3 * side + 3), *) columns%group(k)
        columns%mode(k) = merge(PAIRSIEVE_MODE_OR, PAIRSIEVE_MODE_AND, fields(8 + side) == 'or')
      end do
    end do
    close (unit)
  end subroutine
end program
