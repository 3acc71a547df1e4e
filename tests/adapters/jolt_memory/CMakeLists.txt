# It borrows the real-time tests' trap, which replaces the C library's allocator as the sanitizers also do.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  knell_add_test(jolt_memory knell::jolt)
  target_sources(test_jolt_memory PRIVATE ../../src/realtime/trap.cpp)
endif()
