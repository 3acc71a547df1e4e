# A game that compiles ImGui itself defines the target imgui::imgui first. Debian has only a pkg-config file.
if(NOT TARGET imgui::imgui)
  find_package(imgui CONFIG QUIET GLOBAL)
endif()
set(imgui_target imgui::imgui)
find_package(PkgConfig QUIET)
if(NOT TARGET imgui::imgui AND PkgConfig_FOUND)
  pkg_check_modules(imgui QUIET IMPORTED_TARGET GLOBAL imgui)
  set(imgui_target PkgConfig::imgui)
endif()
knell_needs("the ImGui adapter" ${imgui_target})

knell_add_library(imgui PUBLIC knell::core ${imgui_target})
