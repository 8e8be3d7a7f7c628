# Tests and times pairsieve::BulletBroadphase, from an installed pairsieve and the system's Bullet.
cmake_minimum_required(VERSION 3.18)
project(pairsieve_bullet CXX)
enable_testing()

find_package(pairsieve 0.1 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)
pkg_check_modules(bullet64 REQUIRED IMPORTED_TARGET bullet-float64)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# Warnings in pairsieve's headers count, and those in Bullet's do not.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
include_directories(SYSTEM ${bullet_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

foreach(library bullet bullet64)
  add_executable(test_${library} proxies.cpp worlds.cpp)
  target_link_libraries(test_${library} pairsieve::pairsieve PkgConfig::${library} Threads::Threads)
  target_compile_options(test_${library} PRIVATE -fsanitize=address)
  target_link_options(test_${library} PRIVATE -fsanitize=address)
  add_test(NAME ${library} COMMAND test_${library})
endforeach()

add_executable(bench bench.cpp)
target_link_libraries(bench pairsieve::pairsieve PkgConfig::bullet)
# As games are often built.
target_compile_options(bench PRIVATE -O2 -fno-exceptions -fno-rtti)
