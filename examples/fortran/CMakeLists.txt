cmake_minimum_required(VERSION 3.18)
project(polymers Fortran)

find_package(pairsieve REQUIRED COMPONENTS fortran)
find_package(OpenMP REQUIRED)

add_executable(polymers polymers.f90)
target_link_libraries(polymers pairsieve::fortran OpenMP::OpenMP_Fortran)
