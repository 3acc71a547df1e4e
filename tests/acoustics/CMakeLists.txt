find_package(nlohmann_json QUIET)
knell_add_test(acoustics knell::mesh nlohmann_json::nlohmann_json)
target_include_directories(test_acoustics PRIVATE "${PROJECT_SOURCE_DIR}/bench")
