cmake_minimum_required(VERSION 3.16)
project(halo LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(pairsieve REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(halo
  main.cpp check.cpp domain.cpp mistakes.cpp neighbors.cpp options.cpp reference.cpp scene.cpp stopwatch.cpp)
target_compile_features(halo PRIVATE cxx_std_17)
target_link_libraries(halo PRIVATE pairsieve::pairsieve MPI::MPI_CXX)
