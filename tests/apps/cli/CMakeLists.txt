if(NOT UNIX)
  return()
endif()
knell_needs(test_cli knell_cli)
knell_add_test(cli knell::files)
add_dependencies(test_cli knell_cli)
target_compile_definitions(test_cli PRIVATE KNELL_PROGRAM="$<TARGET_FILE:knell_cli>"
  KNELL_SMALL_SOFA_FILE="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/sofa_file/six_directions.sofa")
