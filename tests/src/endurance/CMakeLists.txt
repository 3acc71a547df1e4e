knell_add_test(endurance knell::mesh)
