# Uses knell from outside, as a game would. Each test is one function of outside.cmake.
knell_needs("the package tests" knell::device)
if(NOT KNELL_INSTALL)
  return()
endif()

set(tests FindPackage FindPackageFromC PkgConfig PkgConfigFromC CoreAlone MissingPart PlainConfigure Subdirectory)
if(TARGET knell::import AND TARGET knell::mesh)
  list(APPEND tests ShippedGame)
endif()
if(TARGET crates)
  list(APPEND tests Game)
endif()

foreach(test IN LISTS tests)
  add_test(NAME Package.${test} COMMAND "${CMAKE_COMMAND}" -Dtest=${test} "-Dsource=${PROJECT_SOURCE_DIR}"
    "-Dbuild=${PROJECT_BINARY_DIR}" "-Dcompiler=${CMAKE_CXX_COMPILER}" "-Dc_compiler=${CMAKE_C_COMPILER}"
    "-Dlibdir=${CMAKE_INSTALL_LIBDIR}" "-Dshared=${BUILD_SHARED_LIBS}" "-Dc_shared=${KNELL_C_SHARED}"
    "-Dlgpl=${KNELL_LGPL}" -P "${CMAKE_CURRENT_SOURCE_DIR}/outside.cmake")
  # Each install rewrites the build folder's manifests.
  set_tests_properties(Package.${test} PROPERTIES LABELS package RESOURCE_LOCK install)
endforeach()
