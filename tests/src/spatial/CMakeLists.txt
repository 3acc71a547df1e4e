knell_add_test(spatial knell::core)
