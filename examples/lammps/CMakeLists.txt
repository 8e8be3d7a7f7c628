cmake_minimum_required(VERSION 3.16)
project(lammps_exclude LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(pairsieve REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(LAMMPS REQUIRED)

add_executable(lammps_exclude main.cpp costs.cpp filter.cpp simulation.cpp)
target_compile_features(lammps_exclude PRIVATE cxx_std_17)
target_compile_definitions(lammps_exclude PRIVATE LAMMPS_LIB_MPI INPUT_FILE="${CMAKE_CURRENT_SOURCE_DIR}/in.chains")
target_include_directories(lammps_exclude PRIVATE compat)
target_link_libraries(lammps_exclude PRIVATE pairsieve::pairsieve LAMMPS::lammps)
