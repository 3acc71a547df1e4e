find_package(GTest QUIET)
find_package(Eigen3 QUIET NO_MODULE)
knell_needs("the test suite" GTest::gtest_main Eigen3::Eigen)
include(GoogleTest)

# test_<name>, from the calling folder, linked to the other arguments. It is left out if one of them is.
macro(knell_add_test name)
  knell_needs("test_${name}" ${ARGN})
  knell_add_program(test_${name} knell_test_support GTest::gtest_main ${ARGN})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  # Assertions are slow to optimise, and the heavy measuring is in the support library, but for the acoustics' reference
  # tracers. Clang's -Og is as slow as its -O1.
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND NOT EMSCRIPTEN AND NOT "${name}" MATCHES "^acoustics")
    target_compile_options(test_${name} PRIVATE -O0)
  elseif(NOT MSVC)
    target_compile_options(test_${name} PRIVATE -Og)
  endif()
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${name} TIMEOUT 600)
endmacro()

add_subdirectory(support)
# These mirror the source.
foreach(parent IN ITEMS src adapters apps examples)
  knell_add_folders(${parent})
endforeach()
knell_add_folders(. docs fuzz package)
