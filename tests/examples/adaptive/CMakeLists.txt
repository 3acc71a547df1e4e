knell_add_test(adaptive knell::files)

if(TARGET knell::device)
  add_subdirectory("${PROJECT_SOURCE_DIR}/examples/adaptive" adaptive)
endif()
