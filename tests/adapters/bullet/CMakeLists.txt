knell_add_test(bullet knell::bullet)
