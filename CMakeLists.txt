cmake_minimum_required(VERSION 3.25)
project(knell VERSION 0.1.0 DESCRIPTION "A game-audio engine that needs no sample library and no baking" LANGUAGES C CXX)

option(KNELL_BUILD_PROGRAMS "Build the command line, the player and Studio" ${PROJECT_IS_TOP_LEVEL})
option(KNELL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KNELL_BUILD_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(KNELL_INSTALL "Make the install and package targets" ${PROJECT_IS_TOP_LEVEL})
option(KNELL_FETCH_HIGHWAY "Download and build Highway" OFF)
option(KNELL_WERROR "Treat warnings as errors" OFF)

# CMake's own default does not optimise.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)

if(KNELL_FETCH_HIGHWAY)
  include(cmake/FetchHighway.cmake)
endif()

# One file for each library builds soonest, and lets the compiler inline across the mixer's sources.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

add_subdirectory(src)
# In the order of their dependencies.
knell_add_folders(adapters data files sofa steam device import mesh animation bullet jolt imgui qt scene c)
if(KNELL_BUILD_PROGRAMS)
  knell_add_folders(apps cli player studio)
endif()
if(KNELL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KNELL_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(KNELL_INSTALL)
  include(cmake/Install.cmake)
endif()
