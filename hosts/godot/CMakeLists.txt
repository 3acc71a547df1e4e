# The add-on's native library. scripts/godot has Godot write the header, and names its folder here.
set(KNELL_GODOT_HEADERS "" CACHE PATH "The folder of gdextension_interface.h. Empty leaves the Godot add-on out")
if(NOT EXISTS "${KNELL_GODOT_HEADERS}/gdextension_interface.h")
  return()
endif()
knell_needs("the Godot add-on" knell::data knell::mesh)
find_package(Threads REQUIRED)

add_library(knell_godot MODULE)
knell_configure(knell_godot)
target_include_directories(knell_godot SYSTEM PRIVATE "${KNELL_GODOT_HEADERS}")
target_link_libraries(knell_godot PRIVATE knell::data knell::mesh Threads::Threads)
set_target_properties(knell_godot PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden BUILD_RPATH $ORIGIN
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(knell_godot PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:--no-undefined)
endif()
