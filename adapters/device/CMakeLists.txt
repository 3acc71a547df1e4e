find_package(cubeb CONFIG QUIET)
find_package(Threads REQUIRED)
knell_needs("the device adapter" cubeb::cubeb knell::files)

# Public, so that a game that loads audio links alike against static and shared libraries.
knell_add_library(device PUBLIC knell::core knell::files PRIVATE cubeb::cubeb Threads::Threads)
if(TARGET knell::steam)
  target_link_libraries(knell_device PRIVATE knell::steam)
endif()
if(TARGET knell::sofa)
  target_link_libraries(knell_device PRIVATE knell::sofa)
  target_compile_definitions(knell_device PRIVATE KNELL_HAS_SOFA)
endif()
