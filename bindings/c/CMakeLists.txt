# Builds the libraries with Cargo, and installs them as the package `pairsieve`.
cmake_minimum_required(VERSION 3.18)

file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/../../Cargo.toml" version REGEX "^version = \"" LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(pairsieve VERSION "${version}" DESCRIPTION "Finds and filters collision pairs in bulk" LANGUAGES C)

include(CheckLanguage)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  set(has_fortran ON)
else()
  set(has_fortran OFF)
endif()
option(PAIRSIEVE_FORTRAN "Build the Fortran module" ${has_fortran})

if(DEFINED ENV{CARGO_TARGET_DIR})
  set(cargo_dir "$ENV{CARGO_TARGET_DIR}")
else()
  set(cargo_dir "${PROJECT_BINARY_DIR}/cargo")
endif()
set(PAIRSIEVE_CARGO_DIR "${cargo_dir}" CACHE PATH "Cargo's target directory")
find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

# The ABI only grows, so its number never changes.
set(abi 1)
set(static_name libpairsieve.a)
set(link_name libpairsieve${CMAKE_SHARED_LIBRARY_SUFFIX})
if(APPLE)
  set(shared_name libpairsieve.${abi}.dylib)
  set(soname "@rpath/${shared_name}")
  set(soname_flag "-Wl,-install_name,${soname}")
elseif(UNIX)
  set(shared_name libpairsieve.so.${abi})
  set(soname ${shared_name})
  set(soname_flag "-Wl,-soname,${soname}")
else()
  message(FATAL_ERROR "This build is for Unix. Elsewhere, run `cargo build --release -p pairsieve-c`.")
endif()
set(system_libraries pthread m ${CMAKE_DL_LIBS})

# Cargo knows what is out of date, so it runs on every build. It optimises whatever the build type.
set(built "${PAIRSIEVE_CARGO_DIR}/release/libpairsieve_c")
add_custom_target(pairsieve_cargo ALL
  COMMAND "${CARGO}" rustc --release --locked --lib --target-dir "${PAIRSIEVE_CARGO_DIR}"
          -- -C "link-arg=${soname_flag}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}.a" "${PROJECT_BINARY_DIR}/${static_name}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}${CMAKE_SHARED_LIBRARY_SUFFIX}"
          "${PROJECT_BINARY_DIR}/${shared_name}"
  COMMAND "${CMAKE_COMMAND}" -E create_symlink ${shared_name} "${PROJECT_BINARY_DIR}/${link_name}"
  BYPRODUCTS ${static_name} ${shared_name} ${link_name}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

install(DIRECTORY include/ TYPE INCLUDE)
install(PROGRAMS "${PROJECT_BINARY_DIR}/${shared_name}" TYPE LIB)
install(FILES "${PROJECT_BINARY_DIR}/${link_name}" "${PROJECT_BINARY_DIR}/${static_name}" TYPE LIB)

if(PAIRSIEVE_FORTRAN)
  enable_language(Fortran)
  add_library(pairsieve_fortran STATIC
    fortran/header.f90 fortran/support.f90 fortran/tables.f90 fortran/sieves.f90
    fortran/queries.f90 fortran/outputs.f90 fortran/finders.f90 fortran/kinds.f90 fortran/pairsieve.f90)
  set_target_properties(pairsieve_fortran PROPERTIES Fortran_MODULE_DIRECTORY modules POSITION_INDEPENDENT_CODE ON)
  install(TARGETS pairsieve_fortran)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/modules/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/pairsieve")
endif()

# pkg-config finds the prefix from the file's own place, so an installed tree can be moved.
set(pkgconfig_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pkgconfig_to_include "${pkgconfig_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
set(pkgconfig_files pairsieve.pc)
if(PAIRSIEVE_FORTRAN)
  list(APPEND pkgconfig_files pairsieve-fortran.pc)
endif()
foreach(file IN LISTS pkgconfig_files)
  configure_file(cmake/${file}.in ${file} @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${file}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/pairsieve")
configure_package_config_file(cmake/pairsieve-config.cmake.in pairsieve-config.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(pairsieve-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/pairsieve-config.cmake" "${PROJECT_BINARY_DIR}/pairsieve-config-version.cmake"
  DESTINATION "${package_dir}")
