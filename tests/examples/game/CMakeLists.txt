find_package(SDL2 CONFIG QUIET)
find_package(Qt6 QUIET COMPONENTS Core)
knell_needs(test_game knell::device knell::bullet knell::files SDL2::SDL2test Qt6::Core)

add_subdirectory("${PROJECT_SOURCE_DIR}/examples/game" crates)
knell_add_test(game knell::files Qt6::Core)
add_dependencies(test_game crates)
target_compile_definitions(test_game PRIVATE KNELL_CRATES="$<TARGET_FILE:crates>")
