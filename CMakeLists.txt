cmake_minimum_required(VERSION 3.25)
project(knell VERSION 0.1.0 DESCRIPTION "A game-audio engine that needs no sample library and no baking" LANGUAGES C CXX)

option(KNELL_BUILD_PROGRAMS "Build the command line, the player and Studio" ${PROJECT_IS_TOP_LEVEL})
option(KNELL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KNELL_BUILD_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(KNELL_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Targets.cmake)

add_subdirectory(src)
# In the order of their dependencies.
knell_add_folders(adapters files sofa steam device mesh animation bullet jolt imgui qt scene)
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
