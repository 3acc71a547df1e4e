# The C API, from strict C99. Each `void test_NAME(void)` is a test of its own.
knell_needs(test_c knell::c knell::files knell::device knell::mesh)

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(all_tests "")
foreach(source IN LISTS sources)
  file(STRINGS "${source}" names REGEX "^void test_")
  list(TRANSFORM names REPLACE "^void test_([a-z0-9_]+).*" "\\1")
  foreach(name IN LISTS names)
    string(APPEND all_tests "TEST(${name})\n")
    add_test(NAME C.${name} COMMAND test_c ${name})
    set_tests_properties(C.${name} PROPERTIES LABELS c TIMEOUT 600)
  endforeach()
endforeach()
file(CONFIGURE OUTPUT all_tests.inc CONTENT "${all_tests}")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/polled")

knell_add_program(test_c knell::c $<$<NOT:$<BOOL:${MSVC}>>:m>)
target_include_directories(test_c PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# The sanitizers' flags are among those for C++.
set_target_properties(test_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

if(KNELL_C_SHARED AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  add_test(NAME C.exports_are_the_header COMMAND "${CMAKE_COMMAND}" "-Dnm=${CMAKE_NM}" -Dlibrary=$<TARGET_FILE:knell_c>
    "-Dheader=${PROJECT_SOURCE_DIR}/include/knell/knell.h" -P "${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake")
  set_tests_properties(C.exports_are_the_header PROPERTIES LABELS c)
endif()

# The manual's program.
set(page "${PROJECT_SOURCE_DIR}/docs/c-api.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
file(READ "${page}" text)
string(REGEX MATCH "```c\n([^`]+)" block "${text}")
file(CONFIGURE OUTPUT manual.c CONTENT "${CMAKE_MATCH_1}")
add_executable(c_manual "${CMAKE_CURRENT_BINARY_DIR}/manual.c")
target_link_libraries(c_manual PRIVATE knell::c)
set_target_properties(c_manual PROPERTIES C_STANDARD 99 LINKER_LANGUAGE CXX)
add_dependencies(test_c c_manual)
add_test(NAME C.the_manuals_program_runs COMMAND c_manual)
set_tests_properties(C.the_manuals_program_runs PROPERTIES LABELS c ENVIRONMENT KNELL_AUDIO=off)
