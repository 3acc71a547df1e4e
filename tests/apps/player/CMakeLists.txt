find_package(Qt6 QUIET COMPONENTS Test)
knell_add_test(player knell_player Qt6::Test)
add_dependencies(test_player knell-player)
target_compile_definitions(test_player PRIVATE KNELL_PLAYER="$<TARGET_FILE:knell-player>")
