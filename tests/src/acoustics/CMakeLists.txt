knell_add_test(acoustics knell::mesh)
