cmake_minimum_required(VERSION 3.16)
project(box2d_contacts LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(pairsieve REQUIRED)
find_package(box2d 2.4 REQUIRED)

add_executable(box2d_contacts main.cpp arena.cpp broad_phase.cpp mirror.cpp one_pair.cpp)
target_compile_features(box2d_contacts PRIVATE cxx_std_17)
target_link_libraries(box2d_contacts PRIVATE pairsieve::pairsieve box2d::box2d)
