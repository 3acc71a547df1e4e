knell_add_test(scene knell::scene)
