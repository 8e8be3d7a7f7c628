! pairsieve for Fortran: the names of pairsieve.h, with arrays for pointers and everything counting from 1.
! The manual is docs/fortran.md. Only this module is public.
module pairsieve
  use pairsieve_sieves
  use pairsieve_finders
  use pairsieve_find32
  use pairsieve_find64
  use pairsieve_bodies32
  use pairsieve_bodies64
  use pairsieve_flat32
  use pairsieve_flat64
  use pairsieve_rows32
  use pairsieve_rows64
  use pairsieve_rows_mixed
  implicit none
  private

  public :: PAIRSIEVE_OK, PAIRSIEVE_BAD_POINTER, PAIRSIEVE_BAD_ARGUMENT, PAIRSIEVE_INDEX_OUT_OF_RANGE, &
    PAIRSIEVE_REMOVED_SHAPE, PAIRSIEVE_OUT_OF_RANGE, PAIRSIEVE_OUTPUT_TOO_SMALL, PAIRSIEVE_BAD_OFFSET, &
    PAIRSIEVE_UNAVAILABLE, PAIRSIEVE_INTERNAL, PAIRSIEVE_BAD_COORDINATE, PAIRSIEVE_TOO_MANY_PAIRS
  public :: PAIRSIEVE_MODE_AND, PAIRSIEVE_MODE_OR, PAIRSIEVE_HALF, PAIRSIEVE_FULL
  public :: PAIRSIEVE_LINE_REMOVED, PAIRSIEVE_LINE_WORLD, PAIRSIEVE_LINE_BODY, PAIRSIEVE_LINE_STATIC, &
    PAIRSIEVE_LINE_EXCLUDED, PAIRSIEVE_LINE_GROUP, PAIRSIEVE_LINE_MASKS, PAIRSIEVE_LINE_LAYERS, PAIRSIEVE_LINE_FORCED
  public :: pairsieve_version, pairsieve_engine_name, pairsieve_backend_name, pairsieve_line_name
  public :: pairsieve_table, pairsieve_columns, pairsieve_shape, pairsieve_table_new, pairsieve_table_clone, &
    pairsieve_table_free, pairsieve_table_len, pairsieve_table_default_shape, pairsieve_table_shape, &
    pairsieve_table_set, pairsieve_table_set_shape, pairsieve_table_insert, pairsieve_table_remove, &
    pairsieve_table_exclude, pairsieve_table_unexclude, pairsieve_table_is_excluded, pairsieve_table_judge_pair
  public :: pairsieve_table_collides, pairsieve_table_force, pairsieve_table_unforce, &
    pairsieve_table_is_forced, pairsieve_table_exclude_bodies, pairsieve_table_unexclude_bodies, &
    pairsieve_table_force_bodies, pairsieve_table_unforce_bodies, pairsieve_table_are_bodies_excluded, &
    pairsieve_table_are_bodies_forced
  public :: pairsieve_pairs, pairsieve_interleaved, pairsieve_split, pairsieve_one_to_many, pairsieve_from_offsets, &
    pairsieve_from_padded, pairsieve_from_pointers
  public :: pairsieve_sieve, pairsieve_sieve_new, pairsieve_sieve_free, pairsieve_sieve_set_backend, &
    pairsieve_sieve_backend, pairsieve_sieve_set_threads
  public :: pairsieve_filter_into, pairsieve_filter_split_into, pairsieve_filter_neighbors_into, pairsieve_retain, &
    pairsieve_mask_into, pairsieve_positions_into, pairsieve_count, pairsieve_compact, pairsieve_compact_into
  public :: pairsieve_query, pairsieve_from_vectors, pairsieve_from_axes, pairsieve_outputs, pairsieve_into, &
    pairsieve_allocate, pairsieve_finder_find, pairsieve_finder_count, pairsieve_finder_release_memory
  public :: pairsieve_finder, pairsieve_finder_new, pairsieve_finder_free, pairsieve_finder_set_backend, &
    pairsieve_finder_backend, pairsieve_finder_set_threads, pairsieve_finder_pairs_into, pairsieve_finder_rows_into
  public :: pairsieve_changes, pairsieve_breakdown, pairsieve_totals, pairsieve_dropped_kinds

  interface pairsieve_retain
    procedure retain_list
  end interface

contains

  character(NAME_LEN) function pairsieve_version()
    pairsieve_version = name_at(c_version())
  end function

  ! Each of these names is blank past the last.
  character(NAME_LEN) function pairsieve_engine_name(engine)
    integer, intent(in) :: engine
    pairsieve_engine_name = name_at(c_engine_name(int(engine - 1, c_int32_t)))
  end function

  character(NAME_LEN) function pairsieve_backend_name(backend)
    integer, intent(in) :: backend
    pairsieve_backend_name = name_at(c_backend_name(int(backend - 1, c_int32_t)))
  end function

  character(NAME_LEN) function pairsieve_line_name(line)
    integer, intent(in) :: line
    pairsieve_line_name = name_at(c_line_name(int(line, c_int32_t)))
  end function
end module
