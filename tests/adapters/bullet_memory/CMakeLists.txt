# It borrows the real-time tests' trap, which replaces the C library's allocator as the sanitizers also do.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  knell_add_test(bullet_memory knell::bullet)
  target_sources(test_bullet_memory PRIVATE ../../src/realtime/trap.cpp)
endif()
