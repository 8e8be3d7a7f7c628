! The arrays that a search writes, and their form for C.
module pairsieve_requests
  use pairsieve_support
  implicit none

  ! It points at an array of one dimension, which has a `width` of 0, or of two.
  type :: output
    type(c_ptr) :: data = c_null_ptr
    integer :: number_type = 0
    integer(c_int64_t) :: width = 0, len = 0
  end type

  ! Assign `pairsieve_into(array)` to each quantity that is wanted.
  type :: pairsieve_outputs
    integer :: listing = PAIRSIEVE_HALF
    type(output) :: offsets, pairs, i, j, shifts, vectors, distances
  end type

  abstract interface
    ! Gives `outputs` its arrays, once the number of entries is known.
    subroutine pairsieve_allocate(outputs, entries)
      import
      type(pairsieve_outputs), intent(inout) :: outputs
      integer(c_int64_t), intent(in) :: entries
    end subroutine
  end interface

contains

  type(output) function output_at(data, number_type, extents) result(array)
    type(c_ptr), intent(in) :: data
    integer, intent(in) :: number_type
    integer(c_int64_t), intent(in) :: extents(:)
    array = output(data, number_type, 0, extents(size(extents)))
    ! An empty first dimension must not pass for none.
    if (size(extents) == 2) array%width = merge(extents(1), -1_c_int64_t, extents(1) > 0)
  end function

  ! Checks what C cannot see.
  subroutine describe_outputs(outputs, query, raw, problem)
    type(pairsieve_outputs), intent(in) :: outputs
    type(c_query), intent(in) :: query
    type(c_outputs), intent(inout) :: raw
    character(*), intent(inout) :: problem
    character(*), parameter :: like_indices = 'integers, of one kind with the other indices', &
      like_points = 'reals of the kind of the points'

    raw%capacity = huge(raw%capacity)
    raw%index_type = maxval([outputs%pairs%number_type, outputs%i%number_type, outputs%j%number_type])
    if (raw%index_type == 0) raw%index_type = outputs%offsets%number_type
    if (raw%index_type /= TYPE_I64) raw%index_type = TYPE_I32
    raw%offset_type = merge(TYPE_I64, raw%index_type, outputs%offsets%number_type == TYPE_I64)
    call add('pairs', outputs%pairs, 2, raw%index_type, like_indices, raw%pairs)
    call add('output `i`', outputs%i, 0, raw%index_type, like_indices, raw%i)
    call add('output `j`', outputs%j, 0, raw%index_type, like_indices, raw%j)
    call add('shifts', outputs%shifts, 3, TYPE_I32, 'integers of 32 bits', raw%shifts)
    call add('vectors', outputs%vectors, query%dimensions, query%real_type, like_points, raw%vectors)
    call add('distances', outputs%distances, 0, query%real_type, like_points, raw%distances)
    if (outputs%offsets%number_type == 0) return
    call check('offsets', outputs%offsets, 0, raw%offset_type, 'integers, of 64 bits or of the kind of the indices')
    if (outputs%offsets%len == 0) problem = '`offsets` is empty'
    raw%offsets = outputs%offsets%data
    raw%offsets_capacity = outputs%offsets%len

  contains

    subroutine add(name, array, width, number_type, numbers, data)
      character(*), intent(in) :: name, numbers
      type(output), intent(in) :: array
      integer, intent(in) :: width, number_type
      type(c_ptr), intent(out) :: data
      data = array%data
      if (array%number_type == 0) return
      call check(name, array, width, number_type, numbers)
      raw%capacity = min(raw%capacity, array%len)
    end subroutine

    subroutine check(name, array, width, number_type, numbers)
      character(*), intent(in) :: name, numbers
      type(output), intent(in) :: array
      integer, intent(in) :: width, number_type
      if (array%number_type /= number_type) then
        write (problem, '(4a)') 'the ', name, ' must hold ', numbers
      else if (width == 0 .neqv. array%width == 0) then
        write (problem, '(3a, i0)') 'the ', name, ' must have rank ', merge(1, 2, width == 0)
      else if (array%width /= width) then
        call expect_size('the first dimension of the '//name, max(array%width, 0_c_int64_t), int(width, c_int64_t), problem)
      end if
    end subroutine
  end subroutine
end module
