! The body of a module for pairs of bodies whose ids are of kind IK.

  private
  public :: pairsieve_table_exclude_bodies, pairsieve_table_unexclude_bodies, pairsieve_table_force_bodies, &
    pairsieve_table_unforce_bodies, pairsieve_table_are_bodies_excluded, pairsieve_table_are_bodies_forced

  interface pairsieve_table_exclude_bodies
    procedure exclude_bodies
  end interface
  interface pairsieve_table_unexclude_bodies
    procedure unexclude_bodies
  end interface
  interface pairsieve_table_force_bodies
    procedure force_bodies
  end interface
  interface pairsieve_table_unforce_bodies
    procedure unforce_bodies
  end interface
  interface pairsieve_table_are_bodies_excluded
    procedure are_bodies_excluded
  end interface
  interface pairsieve_table_are_bodies_forced
    procedure are_bodies_forced
  end interface

contains

  subroutine exclude_bodies(table, a, b, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer(IK), intent(in) :: a, b
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_exclude_bodies(table%handle, int(a, c_int64_t), int(b, c_int64_t)), stat, errmsg)
  end subroutine

  subroutine unexclude_bodies(table, a, b, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer(IK), intent(in) :: a, b
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_unexclude_bodies(table%handle, int(a, c_int64_t), int(b, c_int64_t)), stat, errmsg)
  end subroutine

  subroutine force_bodies(table, a, b, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer(IK), intent(in) :: a, b
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_force_bodies(table%handle, int(a, c_int64_t), int(b, c_int64_t)), stat, errmsg)
  end subroutine

  subroutine unforce_bodies(table, a, b, stat, errmsg)
    type(pairsieve_table), intent(inout) :: table
    integer(IK), intent(in) :: a, b
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(c_table_unforce_bodies(table%handle, int(a, c_int64_t), int(b, c_int64_t)), stat, errmsg)
  end subroutine

  subroutine are_bodies_excluded(table, a, b, excluded, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    integer(IK), intent(in) :: a, b
    logical, intent(out) :: excluded
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical(c_bool) :: flag
    call report(c_table_are_bodies_excluded(table%handle, int(a, c_int64_t), int(b, c_int64_t), flag), stat, errmsg)
    excluded = flag
  end subroutine

  subroutine are_bodies_forced(table, a, b, forced, stat, errmsg)
    type(pairsieve_table), intent(in) :: table
    integer(IK), intent(in) :: a, b
    logical, intent(out) :: forced
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical(c_bool) :: flag
    call report(c_table_are_bodies_forced(table%handle, int(a, c_int64_t), int(b, c_int64_t), flag), stat, errmsg)
    forced = flag
  end subroutine
