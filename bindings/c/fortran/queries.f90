! A finder's queries, and their form for C.
module pairsieve_queries
  use pairsieve_tables
  implicit none

  ! Points or bounds. It points at their arrays.
  type, bind(c) :: coordinates
    type(c_coordinates) :: raw
    integer(c_int) :: real_type = 0, dimensions = 0
    integer(c_int64_t) :: len = 0
    ! What was wrong with the arrays, for the call that uses them to report.
    character(kind=c_char) :: problem(128) = ' '
  end type

  ! Assign `lower` and `upper`, or `points` with `cutoff`, `radii`, or `types` and `cutoffs`; and any of the others.
  type :: pairsieve_query
    type(coordinates) :: points, lower, upper
    real(c_double) :: cutoff = 0
    real(c_double), allocatable :: cell(:, :)
    logical :: periodic(3) = .true.
    logical :: excludes_nearest_image_only = .false.
    integer(c_int64_t), allocatable :: owned, max_pairs
    logical :: is_strict = .false.
    type(coordinates) :: other_points, other_lower, other_upper
    real(c_double), allocatable :: radii(:), cutoffs(:, :), cell_lengths(:), cells(:, :, :)
    integer(c_int64_t), allocatable :: types(:), systems(:), other_systems(:)
    logical, allocatable :: cells_periodic(:, :)
  end type

  ! A query as C takes it. It points into the query and into itself, so it cannot be copied.
  type :: search
    type(c_query) :: raw
    real(c_double), allocatable :: cutoffs(:, :)
    logical(c_bool), allocatable :: cells_periodic(:, :)
    character(128) :: problem = ''
  end type

contains

  ! `first` and `second` are the addresses of its first two values, and equal if it has fewer.
  subroutine add_axis(place, len, first, second)
    type(coordinates), intent(inout) :: place
    integer(c_int64_t), intent(in) :: len
    type(c_ptr), intent(in) :: first, second
    integer(c_int64_t) :: stride
    character(128) :: problem
    stride = transfer(second, 0_c_intptr_t) - transfer(first, 0_c_intptr_t)
    place%dimensions = place%dimensions + 1
    select case (place%dimensions)
    case (1)
      place%raw = c_coordinates(x=first, stride=stride)
      place%len = len
    case (2)
      place%raw%y = first
    case default
      place%raw%z = first
    end select
    problem = transfer(place%problem, problem)
    if (stride < 0 .or. stride /= place%raw%stride) problem = 'the axes must have one stride, and a positive one'
    call expect_size('an axis of the coordinates', len, place%len, problem)
    place%problem = transfer(problem, place%problem)
  end subroutine

  subroutine describe(query, asked)
    type(pairsieve_query), intent(in), target :: query
    type(search), intent(out), target :: asked
    asked%raw%size = int(c_sizeof(asked%raw), c_int32_t)
    asked%raw%excludes_nearest_image_only = query%excludes_nearest_image_only
    asked%raw%is_strict = merge(1, 0, query%is_strict)
    call add_shapes(query, asked)
    if (asked%problem /= '') return
    call add_reach(query, asked)
    call add_systems(query, asked)
    call add_cells(query, asked)
    if (allocated(query%owned)) then
      asked%raw%ghosts = asked%raw%len - query%owned
      if (query%owned < 0 .or. query%owned > asked%raw%len) write (asked%problem, '(a, i0, a, i0, a)') &
        '`owned` is ', query%owned, ', but there are ', asked%raw%len, ' shapes'
    end if
    if (allocated(query%max_pairs)) then
      asked%raw%max_pairs = query%max_pairs
      if (query%max_pairs < 1) asked%problem = '`max_pairs` must be positive'
    end if
  end subroutine

  subroutine add_shapes(query, asked)
    type(pairsieve_query), intent(in) :: query
    type(search), intent(inout) :: asked
    type(coordinates) :: shapes, others
    logical :: has_points

    has_points = query%points%real_type /= 0
    shapes = merge(query%points, query%lower, has_points)
    associate (raw => asked%raw)
      raw%kind = merge(KIND_POINTS, KIND_BOXES, has_points)
      raw%dimensions = shapes%dimensions
      raw%real_type = shapes%real_type
      raw%len = shapes%len
      raw%points = query%points%raw
      raw%lower = query%lower%raw
      raw%upper = query%upper%raw
      asked%problem = problem_of_set('', query%points, query%lower, query%upper)
      if (asked%problem /= '') return
      if (all([query%other_points%real_type, query%other_lower%real_type, query%other_upper%real_type] == 0)) return

      others = merge(query%other_points, query%other_lower, has_points)
      raw%has_others = 1
      raw%others_len = others%len
      raw%other_points = query%other_points%raw
      raw%other_lower = query%other_lower%raw
      raw%other_upper = query%other_upper%raw
    end associate
    asked%problem = problem_of_set('other_', query%other_points, query%other_lower, query%other_upper)
    if (asked%problem == '' .and. (others%real_type /= shapes%real_type .or. others%dimensions /= shapes%dimensions)) &
      asked%problem = 'the second set must be like the first: boxes or points, of the same kind and dimensions'
  end subroutine

  ! `set` is what the names of its components begin with.
  character(128) function problem_of_set(set, points, lower, upper) result(problem)
    character(*), intent(in) :: set
    type(coordinates), intent(in) :: points, lower, upper
    if (any([lower%real_type /= 0, upper%real_type /= 0] .eqv. points%real_type /= 0)) then
      write (problem, '(7a)') 'a query has `', set, 'points`, or else `', set, 'lower` and `', set, 'upper`'
    else if (points%real_type /= 0) then
      problem = transfer(points%problem, problem)
    else if (any(lower%problem /= ' ' .or. upper%problem /= ' ')) then
      problem = transfer(merge(lower%problem, upper%problem, any(lower%problem /= ' ')), problem)
    else if (lower%real_type /= upper%real_type .or. lower%dimensions /= upper%dimensions) then
      write (problem, '(5a)') '`', set, 'lower` and `', set, 'upper` must have the same kind and dimensions'
    else
      problem = ''
      call expect_size('`'//set//'upper`', upper%len, lower%len, problem)
    end if
  end function

  subroutine add_reach(query, asked)
    type(pairsieve_query), intent(in), target :: query
    type(search), intent(inout), target :: asked
    integer(c_int64_t) :: shapes
    shapes = asked%raw%len + asked%raw%others_len
    asked%raw%cutoff = query%cutoff
    if (.not. (allocated(query%radii) .or. allocated(query%types) .or. allocated(query%cutoffs))) return
    if (asked%raw%kind == KIND_BOXES) then
      asked%problem = 'a query of boxes has no `radii`, `types` or `cutoffs`'
    else if (allocated(query%types) .neqv. allocated(query%cutoffs)) then
      asked%problem = '`types` and `cutoffs` go together'
    else if (allocated(query%radii) .and. allocated(query%types)) then
      asked%problem = 'a query has `radii` or `types`, not both'
    else if (allocated(query%radii)) then
      asked%raw%kind = KIND_SPHERES
      asked%raw%radii = c_column(address(query%radii), TYPE_F64)
      call expect_size('`radii`', extent(query%radii), shapes, asked%problem)
    else
      ! Row by row, so that a message names an element in Fortran's order.
      asked%cutoffs = transpose(query%cutoffs)
      asked%raw%kind = KIND_TYPED_POINTS
      asked%raw%types = c_column(address(query%types))
      asked%raw%cutoffs = address(asked%cutoffs)
      asked%raw%cutoffs_len = extent(query%cutoffs, 1)
      call expect_size('`types`', extent(query%types), shapes, asked%problem)
      if (size(query%cutoffs, 1) /= size(query%cutoffs, 2)) asked%problem = '`cutoffs` must be a square matrix'
    end if
  end subroutine

  subroutine add_systems(query, asked)
    type(pairsieve_query), intent(in), target :: query
    type(search), intent(inout) :: asked
    if (allocated(query%systems)) then
      asked%raw%systems = c_column(address(query%systems))
      asked%raw%systems_len = extent(query%systems) - 1
    end if
    if (allocated(query%other_systems)) then
      asked%raw%other_systems = c_column(address(query%other_systems))
      call expect_size('`other_systems`', extent(query%other_systems), asked%raw%systems_len + 1, asked%problem)
      if (.not. allocated(query%systems)) asked%problem = '`other_systems` needs `systems`'
    end if
    if (asked%raw%systems_len < 0) asked%problem = '`systems` needs one more offset than there are systems'
  end subroutine

  subroutine add_cells(query, asked)
    type(pairsieve_query), intent(in), target :: query
    type(search), intent(inout), target :: asked
    character(*), parameter :: misshapen = 'the cell must have as many dimensions as the points'
    integer :: forms, axes
    logical :: is_periodic

    if (asked%problem /= '') return
    axes = asked%raw%dimensions
    forms = count([allocated(query%cell), allocated(query%cell_lengths), allocated(query%cells)])
    is_periodic = any(query%periodic(:axes))
    if (forms > 1) then
      asked%problem = 'a query has only one of `cell`, `cell_lengths` and `cells`'
    else if (allocated(query%cells_periodic) .and. .not. allocated(query%cells)) then
      asked%problem = '`cells_periodic` needs `cells`'
    else if (allocated(query%cell)) then
      if (any(shape(query%cell) /= axes)) asked%problem = misshapen
      if (is_periodic) asked%raw%cell = address(query%cell)
    else if (allocated(query%cell_lengths)) then
      if (size(query%cell_lengths) /= axes) asked%problem = misshapen
      if (is_periodic) asked%raw%cell_lengths = address(query%cell_lengths)
    else if (allocated(query%cells)) then
      call expect_size('the last dimension of `cells`', extent(query%cells, 3), asked%raw%systems_len, asked%problem)
      if (size(query%cells, 1) /= axes .or. size(query%cells, 2) /= axes) asked%problem = misshapen
      if (.not. allocated(query%systems)) asked%problem = '`cells` needs `systems`'
      if (asked%problem /= '') return
      allocate (asked%cells_periodic(3, asked%raw%systems_len))
      asked%cells_periodic(:, :) = spread(query%periodic, 2, asked%raw%systems_len)
      if (allocated(query%cells_periodic)) then
        if (any(shape(query%cells_periodic) /= [axes, size(query%cells, 3)])) then
          asked%problem = '`cells_periodic` must have the shape (dimensions, systems)'
          return
        end if
        asked%cells_periodic(:axes, :) = query%cells_periodic
      end if
      asked%raw%cells = address(query%cells)
      asked%raw%cells_periodic = address(asked%cells_periodic)
      return
    end if
    if (forms == 1) asked%raw%periodic = query%periodic
  end subroutine
end module
