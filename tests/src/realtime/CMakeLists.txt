# The trap replaces the C library's allocator and locks, as the sanitizers also do.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  knell_add_test(realtime knell::mesh)
endif()
