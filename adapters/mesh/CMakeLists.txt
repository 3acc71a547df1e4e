find_package(hwy CONFIG REQUIRED)

knell_add_library(mesh PUBLIC knell::core PRIVATE hwy::hwy)
target_include_directories(knell_mesh PRIVATE .)
target_compile_definitions(knell_mesh PRIVATE "${KNELL_HIGHWAY_TARGETS}")
# Rays do not use the importer, so a linker leaves it out of a game that never calls load_mesh().
if(TARGET knell::import)
  target_link_libraries(knell_mesh INTERFACE knell::import)
endif()
