knell_add_test(voices knell::core knell::mesh)
