! pairsieve.h in Fortran. CI compares the two.
module pairsieve_header
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: PAIRSIEVE_OK = 0, PAIRSIEVE_BAD_POINTER = 1, PAIRSIEVE_BAD_ARGUMENT = 2, &
    PAIRSIEVE_INDEX_OUT_OF_RANGE = 3, PAIRSIEVE_REMOVED_SHAPE = 4, PAIRSIEVE_OUT_OF_RANGE = 5, &
    PAIRSIEVE_OUTPUT_TOO_SMALL = 6, PAIRSIEVE_BAD_OFFSET = 7, PAIRSIEVE_UNAVAILABLE = 8, PAIRSIEVE_INTERNAL = 9, &
    PAIRSIEVE_BAD_COORDINATE = 10, PAIRSIEVE_TOO_MANY_PAIRS = 11
  integer, parameter :: PAIRSIEVE_HALF = 1, PAIRSIEVE_FULL = 2
  integer(c_int8_t), parameter :: PAIRSIEVE_MODE_AND = 0, PAIRSIEVE_MODE_OR = 1
  integer, parameter :: PAIRSIEVE_LINE_REMOVED = 0, PAIRSIEVE_LINE_WORLD = 1, PAIRSIEVE_LINE_BODY = 2, &
    PAIRSIEVE_LINE_STATIC = 3, PAIRSIEVE_LINE_EXCLUDED = 4, PAIRSIEVE_LINE_GROUP = 5, PAIRSIEVE_LINE_MASKS = 6, &
    PAIRSIEVE_LINE_LAYERS = 7, PAIRSIEVE_LINE_FORCED = 8
  ! These have another prefix, as case does not tell PAIRSIEVE_SPLIT from the function pairsieve_split.
  integer, parameter :: TYPE_I32 = 2, TYPE_I64 = 4, TYPE_F32 = 9, TYPE_F64 = 10
  integer, parameter :: KIND_BOXES = 1, KIND_POINTS = 2, KIND_SPHERES = 3, KIND_TYPED_POINTS = 4
  integer, parameter :: LAYOUT_INTERLEAVED = 1, LAYOUT_SPLIT = 2, LAYOUT_ONE_TO_MANY = 3, LAYOUT_OFFSETS = 4, &
    LAYOUT_PADDED = 5, LAYOUT_POINTERS = 6

  type, bind(c) :: c_column
    type(c_ptr) :: data = c_null_ptr
    integer(c_int32_t) :: type = TYPE_I64, stride = 0
  end type

  type, bind(c) :: c_columns
    integer(c_int32_t) :: size = 0, base = 1
    type(c_ptr) :: engine = c_null_ptr
    integer(c_int64_t) :: len = 0
    type(c_column) :: category, mask, group, world, body, is_static, mode, layer, layer_matrix
    integer(c_int64_t) :: layers_len = 0
    type(c_column) :: exclusions
    integer(c_int64_t) :: exclusions_len = 0
  end type

  type, bind(c) :: pairsieve_shape
    ! Their defaults depend on the engine.
    integer(c_int64_t) :: category, mask, group
    integer(c_int64_t) :: world = -1, body = -1
    integer(c_int32_t) :: layer = 1
    logical(c_bool) :: is_static = .false.
    integer(c_int8_t) :: mode = PAIRSIEVE_MODE_AND
  end type

  type, bind(c) :: c_pairs
    integer(c_int32_t) :: size = 0, base = 1, layout = 0, index_type = 0, offset_type = 0, reserved = 0
    integer(c_int64_t) :: index_mask = 0, len = 0, rows = 0, shape = 0
    type(c_ptr) :: entries = c_null_ptr, first = c_null_ptr, offsets = c_null_ptr, counts = c_null_ptr, &
      ids = c_null_ptr, pointers = c_null_ptr
  end type

  type, bind(c) :: c_coordinates
    type(c_ptr) :: x = c_null_ptr, y = c_null_ptr, z = c_null_ptr
    integer(c_int64_t) :: stride = 0
  end type

  type, bind(c) :: c_query
    integer(c_int32_t) :: size = 0, base = 1, kind = 0, dimensions = 0, real_type = 0, index_type = 0, offset_type = 0
    logical(c_bool) :: periodic(3) = .false., excludes_nearest_image_only = .false.
    integer(c_int64_t) :: len = 0, ghosts = 0, max_pairs = 0
    real(c_double) :: cutoff = 0
    type(c_ptr) :: cell = c_null_ptr
    type(c_coordinates) :: points, lower, upper
    integer(c_int32_t) :: is_strict = 0, has_others = 0
    integer(c_int64_t) :: others_len = 0
    type(c_coordinates) :: other_points, other_lower, other_upper
    type(c_column) :: radii, types
    type(c_ptr) :: cutoffs = c_null_ptr
    integer(c_int64_t) :: cutoffs_len = 0
    type(c_column) :: systems, other_systems
    integer(c_int64_t) :: systems_len = 0
    type(c_ptr) :: cells = c_null_ptr, cells_periodic = c_null_ptr, cell_lengths = c_null_ptr
  end type

  type, bind(c) :: c_outputs
    integer(c_int32_t) :: size = 0, listing = 0, index_type = 0, offset_type = 0
    integer(c_int64_t) :: capacity = 0, offsets_capacity = 0
    type(c_ptr) :: offsets = c_null_ptr, pairs = c_null_ptr, i = c_null_ptr, j = c_null_ptr, shifts = c_null_ptr, &
      vectors = c_null_ptr, distances = c_null_ptr
    type(c_funptr) :: allocate = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
  end type

  type, bind(c) :: c_change
    integer(c_int64_t) :: position, began
  end type

  type, bind(c) :: pairsieve_dropped_kinds
    integer(c_int64_t) :: category(2), mask(2)
    integer(c_int32_t) :: layer(2)
    integer(c_int64_t) :: dropped
  end type

  type, bind(c) :: pairsieve_totals
    integer(c_int64_t) :: pairs, kept, dropped_by(0:15), kinds, is_exact
  end type

  interface
    type(c_ptr) function c_last_error() bind(c, name="pairsieve_last_error")
      import
    end function
    type(c_ptr) function c_version() bind(c, name="pairsieve_version")
      import
    end function
    type(c_ptr) function c_engine_name(engine) bind(c, name="pairsieve_engine_name")
      import
      integer(c_int32_t), value :: engine
    end function
    type(c_ptr) function c_backend_name(backend) bind(c, name="pairsieve_backend_name")
      import
      integer(c_int32_t), value :: backend
    end function
    type(c_ptr) function c_line_name(line) bind(c, name="pairsieve_line_name")
      import
      integer(c_int32_t), value :: line
    end function
    integer(c_int32_t) function c_table_new(columns, table) bind(c, name="pairsieve_table_new")
      import
      type(c_columns), intent(in) :: columns
      type(c_ptr), intent(out) :: table
    end function
    integer(c_int32_t) function c_table_clone(table, copy) bind(c, name="pairsieve_table_clone")
      import
      type(c_ptr), value :: table
      type(c_ptr), intent(out) :: copy
    end function
    subroutine c_table_free(table) bind(c, name="pairsieve_table_free")
      import
      type(c_ptr), value :: table
    end subroutine
    integer(c_int32_t) function c_table_len(table, len) bind(c, name="pairsieve_table_len")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), intent(out) :: len
    end function
    integer(c_int32_t) function c_table_default_shape(table, shape) bind(c, name="pairsieve_table_default_shape")
      import
      type(c_ptr), value :: table
      type(pairsieve_shape), intent(out) :: shape
    end function
    integer(c_int32_t) function c_table_shape(table, index, shape) bind(c, name="pairsieve_table_shape")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: index
      type(pairsieve_shape), intent(out) :: shape
    end function
    integer(c_int32_t) function c_table_set(table, index, category, mask, group) bind(c, name="pairsieve_table_set")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: index, category, mask, group
    end function
    integer(c_int32_t) function c_table_set_shape(table, index, shape) bind(c, name="pairsieve_table_set_shape")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: index
      type(pairsieve_shape), intent(in) :: shape
    end function
    integer(c_int32_t) function c_table_insert(table, shape, index) bind(c, name="pairsieve_table_insert")
      import
      type(c_ptr), value :: table
      type(pairsieve_shape), intent(in) :: shape
      integer(c_int64_t), intent(out) :: index
    end function
    integer(c_int32_t) function c_table_remove(table, index) bind(c, name="pairsieve_table_remove")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: index
    end function
    integer(c_int32_t) function c_table_exclude(table, a, b) bind(c, name="pairsieve_table_exclude")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
    end function
    integer(c_int32_t) function c_table_unexclude(table, a, b) bind(c, name="pairsieve_table_unexclude")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
    end function
    integer(c_int32_t) function c_table_is_excluded(table, a, b, excluded) bind(c, name="pairsieve_table_is_excluded")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
      logical(c_bool), intent(out) :: excluded
    end function
    integer(c_int32_t) function c_table_force(table, a, b) bind(c, name="pairsieve_table_force")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
    end function
    integer(c_int32_t) function c_table_unforce(table, a, b) bind(c, name="pairsieve_table_unforce")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
    end function
    integer(c_int32_t) function c_table_exclude_bodies(table, a, b) bind(c, name="pairsieve_table_exclude_bodies")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
    end function
    integer(c_int32_t) function c_table_unexclude_bodies(table, a, b) bind(c, name="pairsieve_table_unexclude_bodies")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
    end function
    integer(c_int32_t) function c_table_force_bodies(table, a, b) bind(c, name="pairsieve_table_force_bodies")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
    end function
    integer(c_int32_t) function c_table_unforce_bodies(table, a, b) bind(c, name="pairsieve_table_unforce_bodies")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
    end function
    integer(c_int32_t) function c_table_is_forced(table, a, b, forced) &
      bind(c, name="pairsieve_table_is_forced")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
      logical(c_bool), intent(out) :: forced
    end function
    integer(c_int32_t) function c_table_are_bodies_excluded(table, a, b, excluded) &
      bind(c, name="pairsieve_table_are_bodies_excluded")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
      logical(c_bool), intent(out) :: excluded
    end function
    integer(c_int32_t) function c_table_are_bodies_forced(table, a, b, forced) &
      bind(c, name="pairsieve_table_are_bodies_forced")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
      logical(c_bool), intent(out) :: forced
    end function
    integer(c_int32_t) function c_table_collides(table, a, b, keep) &
      bind(c, name="pairsieve_table_collides")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
      logical(c_bool), intent(out) :: keep
    end function
    integer(c_int32_t) function c_table_judge_pair(table, a, b, keep, line) bind(c, name="pairsieve_table_judge_pair")
      import
      type(c_ptr), value :: table
      integer(c_int64_t), value :: a, b
      logical(c_bool), intent(out) :: keep
      integer(c_int32_t), intent(out) :: line
    end function
    integer(c_int32_t) function c_sieve_new(sieve) bind(c, name="pairsieve_sieve_new")
      import
      type(c_ptr), intent(out) :: sieve
    end function
    subroutine c_sieve_free(sieve) bind(c, name="pairsieve_sieve_free")
      import
      type(c_ptr), value :: sieve
    end subroutine
    integer(c_int32_t) function c_sieve_set_backend(sieve, name) bind(c, name="pairsieve_sieve_set_backend")
      import
      type(c_ptr), value :: sieve
      character(kind=c_char), intent(in) :: name(*)
    end function
    integer(c_int32_t) function c_sieve_backend(sieve, name) bind(c, name="pairsieve_sieve_backend")
      import
      type(c_ptr), value :: sieve
      type(c_ptr), intent(out) :: name
    end function
    integer(c_int32_t) function c_sieve_set_threads(sieve, threads) bind(c, name="pairsieve_sieve_set_threads")
      import
      type(c_ptr), value :: sieve
      integer(c_int32_t), value :: threads
    end function
    integer(c_int32_t) function c_filter_into(sieve, table, pairs, out, capacity, kept) &
        bind(c, name="pairsieve_filter_into")
      import
      type(c_ptr), value :: sieve, table, out
      type(c_pairs), intent(in) :: pairs
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(out) :: kept
    end function
    integer(c_int32_t) function c_filter_split_into(sieve, table, pairs, first, second, capacity, kept) &
        bind(c, name="pairsieve_filter_split_into")
      import
      type(c_ptr), value :: sieve, table, first, second
      type(c_pairs), intent(in) :: pairs
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(out) :: kept
    end function
    integer(c_int32_t) function c_filter_neighbors_into(sieve, table, pairs, bounds, bounds_capacity, &
        entries, capacity, kept) bind(c, name="pairsieve_filter_neighbors_into")
      import
      type(c_ptr), value :: sieve, table, bounds, entries
      type(c_pairs), intent(in) :: pairs
      integer(c_int64_t), value :: bounds_capacity, capacity
      integer(c_int64_t), intent(out) :: kept
    end function
    integer(c_int32_t) function c_retain(sieve, table, pairs, kept) bind(c, name="pairsieve_retain")
      import
      type(c_ptr), value :: sieve, table
      type(c_pairs) :: pairs
      integer(c_int64_t), intent(out) :: kept
    end function
    integer(c_int32_t) function c_mask_into(sieve, table, pairs, words, capacity, kept) &
        bind(c, name="pairsieve_mask_into")
      import
      type(c_ptr), value :: sieve, table
      type(c_pairs), intent(in) :: pairs
      integer(c_int64_t), intent(out) :: words(*), kept
      integer(c_int64_t), value :: capacity
    end function
    integer(c_int32_t) function c_positions_into(sieve, table, pairs, positions, capacity, kept) &
        bind(c, name="pairsieve_positions_into")
      import
      type(c_ptr), value :: sieve, table
      type(c_pairs), intent(in) :: pairs
      integer(c_int64_t), intent(out) :: positions(*), kept
      integer(c_int64_t), value :: capacity
    end function
    integer(c_int32_t) function c_count(sieve, table, pairs, kept) bind(c, name="pairsieve_count")
      import
      type(c_ptr), value :: sieve, table
      type(c_pairs), intent(in) :: pairs
      integer(c_int64_t), intent(out) :: kept
    end function
    integer(c_int32_t) function c_compact_into(sieve, words, words_len, items, len, item_size, out, capacity, kept) &
        bind(c, name="pairsieve_compact_into")
      import
      type(c_ptr), value :: sieve, items, out
      integer(c_int64_t), intent(in) :: words(*)
      integer(c_int64_t), value :: words_len, len, item_size, capacity
      integer(c_int64_t), intent(out) :: kept
    end function
    integer(c_int32_t) function c_compact(sieve, words, words_len, items, len, item_size, kept) &
        bind(c, name="pairsieve_compact")
      import
      type(c_ptr), value :: sieve, items
      integer(c_int64_t), intent(in) :: words(*)
      integer(c_int64_t), value :: words_len, len, item_size
      integer(c_int64_t), intent(out) :: kept
    end function
    integer(c_int32_t) function c_finder_new(finder) bind(c, name="pairsieve_finder_new")
      import
      type(c_ptr), intent(out) :: finder
    end function
    subroutine c_finder_free(finder) bind(c, name="pairsieve_finder_free")
      import
      type(c_ptr), value :: finder
    end subroutine
    integer(c_int32_t) function c_finder_set_backend(finder, name) bind(c, name="pairsieve_finder_set_backend")
      import
      type(c_ptr), value :: finder
      character(kind=c_char), intent(in) :: name(*)
    end function
    integer(c_int32_t) function c_finder_backend(finder, name) bind(c, name="pairsieve_finder_backend")
      import
      type(c_ptr), value :: finder
      type(c_ptr), intent(out) :: name
    end function
    integer(c_int32_t) function c_finder_set_threads(finder, threads) bind(c, name="pairsieve_finder_set_threads")
      import
      type(c_ptr), value :: finder
      integer(c_int32_t), value :: threads
    end function
    integer(c_int32_t) function c_finder_release_memory(finder) bind(c, name="pairsieve_finder_release_memory")
      import
      type(c_ptr), value :: finder
    end function
    integer(c_int32_t) function c_finder_find(finder, table, query, outputs, found) bind(c, name="pairsieve_finder_find")
      import
      type(c_ptr), value :: finder, table
      type(c_query), intent(in) :: query
      type(c_outputs) :: outputs
      integer(c_int64_t), intent(out) :: found
    end function
    integer(c_int32_t) function c_finder_count(finder, table, query, listing, found) bind(c, name="pairsieve_finder_count")
      import
      type(c_ptr), value :: finder, table
      type(c_query), intent(in) :: query
      integer(c_int32_t), value :: listing
      integer(c_int64_t), intent(out) :: found
    end function
    integer(c_int32_t) function c_finder_pairs_into(finder, table, query, pairs, shifts, capacity, found) &
        bind(c, name="pairsieve_finder_pairs_into")
      import
      type(c_ptr), value :: finder, table, pairs, shifts
      type(c_query), intent(in) :: query
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(out) :: found
    end function
    integer(c_int32_t) function c_finder_rows_into(finder, table, query, listing, offsets, offsets_capacity, &
        entries, shifts, capacity, found) bind(c, name="pairsieve_finder_rows_into")
      import
      type(c_ptr), value :: finder, table, offsets, entries, shifts
      type(c_query), intent(in) :: query
      integer(c_int32_t), value :: listing
      integer(c_int64_t), value :: offsets_capacity, capacity
      integer(c_int64_t), intent(out) :: found
    end function
    integer(c_int32_t) function c_changes(before, after, words_len, changes, capacity, count) &
        bind(c, name="pairsieve_changes")
      import
      integer(c_int64_t), intent(in) :: before(*), after(*)
      integer(c_int64_t), value :: words_len, capacity
      type(c_change), intent(out) :: changes(*)
      integer(c_int64_t), intent(out) :: count
    end function
    integer(c_int32_t) function c_breakdown(sieve, table, pairs, kinds, capacity, totals) &
        bind(c, name="pairsieve_breakdown")
      import
      type(c_ptr), value :: sieve, table, kinds
      type(c_pairs), intent(in) :: pairs
      integer(c_int64_t), value :: capacity
      type(pairsieve_totals), intent(out) :: totals
    end function
  end interface
end module
