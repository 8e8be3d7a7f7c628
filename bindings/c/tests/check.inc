! Assertions for a program that has the variables `stat` and `errmsg`.

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop 'failed: '//what
  end subroutine

  subroutine failed(status, text)
    integer, intent(in) :: status
    character(*), intent(in) :: text
    call check(stat == status .and. index(errmsg, text) > 0, 'expected "'//text//'", got "'//trim(errmsg)//'"')
  end subroutine
