find_package(assimp CONFIG QUIET)
find_package(nlohmann_json QUIET)
knell_needs("the animation adapter" assimp::assimp knell::files)

knell_add_library(animation PUBLIC knell::core
  PRIVATE knell::files assimp::assimp $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
