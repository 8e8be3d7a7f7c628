# A project of its own, which tests an installed pairsieve as any user would find it.
cmake_minimum_required(VERSION 3.18)
project(pairsieve_tests C CXX Fortran)
enable_testing()

find_package(pairsieve 0.1 REQUIRED COMPONENTS fortran)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_program(VALGRIND valgrind REQUIRED)
set(CONFORMANCE "${PROJECT_SOURCE_DIR}/../../../tests/conformance" CACHE PATH "The engines' verdicts")
file(GLOB verdict_files "${CONFORMANCE}/*.csv")

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# Warnings in the installed headers count too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-g -Wall -Wextra -Wpedantic -Werror
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wconversion;-Wshadow>" "$<$<COMPILE_LANGUAGE:Fortran>:-std=f2018>")

# check(NAME SOURCE LIBRARIES [ARGUMENT...]): a program that must pass under valgrind.
function(check name source libraries)
  add_executable(${name} ${source})
  target_link_libraries(${name} ${libraries})
  add_test(NAME ${name} COMMAND "${VALGRIND}" --quiet --error-exitcode=99 --fair-sched=yes --leak-check=full
    --show-leak-kinds=definite --errors-for-leak-kinds=definite $<TARGET_FILE:${name}> ${ARGN})
endfunction()

check(conformance conformance.c pairsieve::static ${verdict_files})
check(tables tables.c pairsieve::pairsieve)
check(layouts layouts.c pairsieve::pairsieve)
check(errors errors.c pairsieve::pairsieve)
check(find find.c pairsieve::pairsieve)
check(find_options find_options.c pairsieve::pairsieve)
check(find_errors find_errors.c pairsieve::pairsieve)
check(track_errors track_errors.c pairsieve::pairsieve)
check(threads threads.c "pairsieve::pairsieve;OpenMP::OpenMP_C")
check(cxx17 cxx.cpp pairsieve::pairsieve)
check(cxx20 cxx.cpp pairsieve::pairsieve)
check(cxx_find find.cpp pairsieve::pairsieve)
check(cxx_find_options find_options.cpp pairsieve::pairsieve)
check(cxx_track track.cpp "pairsieve::pairsieve;Threads::Threads")
check(host_loop host_loop.cpp "pairsieve::pairsieve;Threads::Threads")
check(fortran_conformance conformance.f90 pairsieve::fortran ${verdict_files})
check(fortran fortran.f90 pairsieve::fortran)
check(fortran_find find.f90 pairsieve::fortran)
check(fortran_find_options find_options.f90 pairsieve::fortran)
set_target_properties(cxx20 PROPERTIES CXX_STANDARD 20)
# The optimiser must see that `retain` changes the arrays behind a list.
target_compile_options(fortran PRIVATE -O2 -Wno-function-elimination)
# Likewise, that a search reads the arrays behind a query.
target_compile_options(fortran_find PRIVATE -O2 -Wno-function-elimination)
target_compile_options(fortran_find_options PRIVATE -O2 -Wno-function-elimination)

add_executable(find_limits find_limits.c)
target_link_libraries(find_limits pairsieve::pairsieve)
add_test(NAME find_limits COMMAND find_limits)

# Valgrind runs one thread at a time.
add_test(NAME threads_at_once COMMAND threads)
add_test(NAME host_loop_at_once COMMAND host_loop)
add_test(NAME queries_at_once COMMAND cxx_track)

add_test(NAME fortran_stops COMMAND sh -c "\"$0\" without-stat 2>&1; echo status $?" $<TARGET_FILE:fortran>)
set_tests_properties(fortran_stops PROPERTIES PASS_REGULAR_EXPRESSION "pairsieve: index 4 is outside.*status 1")
