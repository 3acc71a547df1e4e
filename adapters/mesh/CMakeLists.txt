find_package(embree QUIET)
find_package(assimp QUIET)
find_package(nlohmann_json QUIET)
knell_needs("the mesh adapter" embree assimp::assimp nlohmann_json::nlohmann_json)
find_package(hwy CONFIG REQUIRED)

knell_add_library(mesh PUBLIC knell::core
  PRIVATE embree assimp::assimp hwy::hwy $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(knell_mesh PRIVATE .)
target_compile_definitions(knell_mesh PRIVATE KNELL_EMBREE_MAJOR=${embree_VERSION_MAJOR} "${KNELL_HIGHWAY_TARGETS}")
