! Each procedure that takes indices or coordinates, once for each kind of number.

module pairsieve_flat32
  use pairsieve_sieves
  implicit none
  integer, parameter :: IK = c_int32_t, INDEX_TYPE = TYPE_I32, RK = c_float
  include 'flat.inc'
end module

module pairsieve_flat64
  use pairsieve_sieves
  implicit none
  integer, parameter :: IK = c_int64_t, INDEX_TYPE = TYPE_I64, RK = c_double
  include 'flat.inc'
end module

module pairsieve_find32
  use pairsieve_finders
  implicit none
  integer, parameter :: IK = c_int32_t, INDEX_TYPE = TYPE_I32, RK = c_float, REAL_TYPE = TYPE_F32
  include 'find.inc'
end module

module pairsieve_find64
  use pairsieve_finders
  implicit none
  integer, parameter :: IK = c_int64_t, INDEX_TYPE = TYPE_I64, RK = c_double, REAL_TYPE = TYPE_F64
  include 'find.inc'
end module

module pairsieve_rows32
  use pairsieve_sieves
  use pairsieve_finders
  implicit none
  integer, parameter :: IK = c_int32_t, INDEX_TYPE = TYPE_I32, OK = c_int32_t, OFFSET_TYPE = TYPE_I32
  include 'rows.inc'
end module

module pairsieve_rows64
  use pairsieve_sieves
  use pairsieve_finders
  implicit none
  integer, parameter :: IK = c_int64_t, INDEX_TYPE = TYPE_I64, OK = c_int64_t, OFFSET_TYPE = TYPE_I64
  include 'rows.inc'
end module

module pairsieve_rows_mixed
  use pairsieve_sieves
  use pairsieve_finders
  implicit none
  integer, parameter :: IK = c_int32_t, INDEX_TYPE = TYPE_I32, OK = c_int64_t, OFFSET_TYPE = TYPE_I64
  include 'rows.inc'
end module

module pairsieve_bodies32
  use pairsieve_tables
  implicit none
  integer, parameter :: IK = c_int32_t
  include 'bodies.inc'
end module

module pairsieve_bodies64
  use pairsieve_tables
  implicit none
  integer, parameter :: IK = c_int64_t
  include 'bodies.inc'
end module
