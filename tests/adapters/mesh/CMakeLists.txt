knell_add_test(mesh knell::mesh)
