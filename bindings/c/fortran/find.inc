! The body of a module for one width: reals of kind RK and indices of kind IK, which C calls REAL_TYPE and INDEX_TYPE.
!
! Coordinates are pointers, so the compiler refuses any that are not a target. Their functions are bind(c)
! because gfortran 12 otherwise passes `atoms%x` as the address of `atoms`.

  private
  public :: pairsieve_from_vectors, pairsieve_from_axes, pairsieve_into, pairsieve_finder_pairs_into

  interface pairsieve_from_vectors
    procedure vector_coordinates
  end interface
  interface pairsieve_from_axes
    procedure axis_coordinates
  end interface
  interface pairsieve_into
    procedure into_integers, into_integer_columns, into_reals, into_real_columns
  end interface
  interface pairsieve_finder_pairs_into
    procedure find_pairs, find_all_pairs
  end interface

contains

  type(coordinates) function vector_coordinates(vectors) result(place) bind(c, name='')
    real(RK), intent(in), pointer :: vectors(:, :)
    integer :: axis, first
    character(128) :: problem
    place%real_type = REAL_TYPE
    if (size(vectors, 1) /= 2 .and. size(vectors, 1) /= 3) then
      write (problem, '(a, i0, a)') 'the first dimension of the vectors has size ', size(vectors, 1), &
        ', but should have 2 or 3'
      place%problem = transfer(problem, place%problem)
      return
    end if
    first = lbound(vectors, 2)
    do axis = lbound(vectors, 1), ubound(vectors, 1)
      if (size(vectors, 2) == 0) then
        call add_axis(place, 0_c_int64_t, c_null_ptr, c_null_ptr)
      else
        call add_axis(place, extent(vectors, 2), c_loc(vectors(axis, first)), &
                      c_loc(vectors(axis, min(first + 1, ubound(vectors, 2)))))
      end if
    end do
  end function

  type(coordinates) function axis_coordinates(x, y, z) result(place) bind(c, name='')
    real(RK), intent(in), pointer :: x(:), y(:)
    real(RK), intent(in), pointer, optional :: z(:)
    place%real_type = REAL_TYPE
    call add(x)
    call add(y)
    if (present(z)) call add(z)
  contains
    subroutine add(values)
      real(RK), intent(in), pointer :: values(:)
      integer :: first
      first = lbound(values, 1)
      if (size(values) == 0) then
        call add_axis(place, 0_c_int64_t, c_null_ptr, c_null_ptr)
      else
        call add_axis(place, size(values, kind=c_int64_t), c_loc(values(first)), &
                      c_loc(values(min(first + 1, ubound(values, 1)))))
      end if
    end subroutine
  end function

  type(output) function into_integers(array) result(place)
    integer(IK), intent(in), contiguous, pointer :: array(:)
    place = output_at(address(array), INDEX_TYPE, shape(array, c_int64_t))
  end function

  type(output) function into_integer_columns(array) result(place)
    integer(IK), intent(in), contiguous, pointer :: array(:, :)
    place = output_at(address(array), INDEX_TYPE, shape(array, c_int64_t))
  end function

  type(output) function into_reals(array) result(place)
    real(RK), intent(in), contiguous, pointer :: array(:)
    place = output_at(address(array), REAL_TYPE, shape(array, c_int64_t))
  end function

  type(output) function into_real_columns(array) result(place)
    real(RK), intent(in), contiguous, pointer :: array(:, :)
    place = output_at(address(array), REAL_TYPE, shape(array, c_int64_t))
  end function

  subroutine find_pairs(finder, table, query, pairs, found, shifts, stat, errmsg)
    type(pairsieve_finder), intent(inout) :: finder
    type(pairsieve_table), intent(in) :: table
    type(pairsieve_query), intent(in), target :: query
    integer(IK), intent(out), contiguous, target :: pairs(:, :)
    integer(c_int64_t), intent(out) :: found
    integer(c_int32_t), intent(out), contiguous, target, optional :: shifts(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(pairsieve_outputs) :: outputs
    outputs%pairs = output_at(address(pairs), INDEX_TYPE, shape(pairs, c_int64_t))
    if (present(shifts)) outputs%shifts = output_at(address(shifts), TYPE_I32, shape(shifts, c_int64_t))
    call pairsieve_finder_find(finder, query, outputs, found, table, stat=stat, errmsg=errmsg)
  end subroutine

  subroutine find_all_pairs(finder, query, pairs, found, shifts, stat, errmsg)
    type(pairsieve_finder), intent(inout) :: finder
    type(pairsieve_query), intent(in), target :: query
    integer(IK), intent(out), contiguous, target :: pairs(:, :)
    integer(c_int64_t), intent(out) :: found
    integer(c_int32_t), intent(out), contiguous, target, optional :: shifts(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(pairsieve_outputs) :: outputs
    outputs%pairs = output_at(address(pairs), INDEX_TYPE, shape(pairs, c_int64_t))
    if (present(shifts)) outputs%shifts = output_at(address(shifts), TYPE_I32, shape(shifts, c_int64_t))
    call pairsieve_finder_find(finder, query, outputs, found, stat=stat, errmsg=errmsg)
  end subroutine
