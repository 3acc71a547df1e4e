include(cpp_blocks.cmake)
add_test(NAME Docs.EverySnippetCompiles COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target snippets)
set_tests_properties(Docs.EverySnippetCompiles PROPERTIES LABELS docs)

find_package(Python3 QUIET COMPONENTS Interpreter)
knell_needs("the manual's test" Python3::Interpreter knell_cli knell-player knell::c)
if(NOT UNIX OR NOT KNELL_INSTALL OR NOT KNELL_C_SHARED)
  return()
endif()

add_test(NAME Docs.EveryOtherBlockAndLink COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py")
set_tests_properties(Docs.EveryOtherBlockAndLink PROPERTIES LABELS docs RESOURCE_LOCK install TIMEOUT 600 ENVIRONMENT
  "KNELL_BUILD=${PROJECT_BINARY_DIR};KNELL_LIBDIR=${CMAKE_INSTALL_LIBDIR};KNELL_LIBRARY=$<TARGET_FILE:knell_c>")
