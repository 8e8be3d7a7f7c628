! Errors, strings and addresses, for the other modules.
!
! Strings have fixed lengths, as gfortran keeps the length of an allocatable result in static memory,
! which threads would share.
module pairsieve_support
  use, intrinsic :: iso_fortran_env, only: error_unit
  use pairsieve_header
  implicit none

  integer, parameter :: NAME_LEN = 32, MESSAGE_LEN = 512

contains

  ! Hands a C function's status to `stat` and `errmsg`. Without `stat` an error stops the program, as in `allocate`.
  subroutine report(status, stat, errmsg)
    integer(c_int32_t), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (status /= PAIRSIEVE_OK) then
      call raise(status, text_at(c_last_error()), stat, errmsg)
    else if (present(stat)) then
      stat = PAIRSIEVE_OK
    end if
  end subroutine

  subroutine raise(status, message, stat, errmsg)
    integer(c_int32_t), intent(in) :: status
    character(*), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. present(stat)) then
      write (error_unit, '(2a)') 'pairsieve: ', trim(message)
      flush (error_unit)
      error stop 1
    end if
    stat = status
    if (present(errmsg)) errmsg = message
  end subroutine

  ! Reports `problem` unless it is blank. C cannot find these, since it sees no shapes or kinds.
  logical function refused(problem, stat, errmsg)
    character(*), intent(in) :: problem
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    refused = problem(1:1) /= ' '
    if (refused) call raise(PAIRSIEVE_BAD_ARGUMENT, problem, stat, errmsg)
  end function

  subroutine expect_size(what, found, expected, problem)
    character(*), intent(in) :: what
    integer(c_int64_t), intent(in) :: found, expected
    character(*), intent(inout) :: problem
    if (found /= expected) write (problem, '(2a, i0, a, i0)') what, ' has size ', found, ', but should have ', expected
  end subroutine

  ! A C string; blank for a null pointer.
  character(MESSAGE_LEN) function text_at(string) result(text)
    type(c_ptr), intent(in) :: string
    character(kind=c_char), pointer :: letters(:)
    integer :: k
    text = ''
    if (.not. c_associated(string)) return
    call c_f_pointer(string, letters, [MESSAGE_LEN])
    do k = 1, MESSAGE_LEN
      if (letters(k) == c_null_char) exit
      text(k:k) = letters(k)
    end do
  end function

  character(NAME_LEN) function name_at(string) result(name)
    type(c_ptr), intent(in) :: string
    character(MESSAGE_LEN) :: text
    text = text_at(string)
    name = text(:NAME_LEN)
  end function

  ! The start of a contiguous target. An empty array has none.
  type(c_ptr) function address(array)
    type(*), intent(in), target :: array(..)
    address = c_null_ptr
    if (size(array, kind=c_int64_t) > 0) address = c_loc(array)
  end function

  ! The extent of one dimension, or the whole size, in 64 bits.
  integer(c_int64_t) function extent(array, dim)
    type(*), intent(in) :: array(..)
    integer, intent(in), optional :: dim
    extent = size(array, kind=c_int64_t)
    if (present(dim)) extent = size(array, dim, c_int64_t)
  end function
end module
