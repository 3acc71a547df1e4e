knell_add_test(access knell::core knell::files knell::mesh)
