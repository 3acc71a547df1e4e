knell_add_test(device knell::device knell::files)
if(WIN32)
  set_source_files_properties(pulse_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
