find_package(nlohmann_json QUIET)
find_package(draco CONFIG QUIET)
find_package(meshoptimizer CONFIG QUIET)
knell_add_test(import knell::import knell::mesh nlohmann_json::nlohmann_json draco::draco meshoptimizer::meshoptimizer)
