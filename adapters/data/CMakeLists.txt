find_package(nlohmann_json QUIET)
knell_needs("the data adapter" nlohmann_json::nlohmann_json)

knell_add_library(data PUBLIC knell::core
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
