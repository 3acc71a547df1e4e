find_package(Qt6 QUIET COMPONENTS Test)
knell_add_test(qt knell::qt Qt6::Test)
