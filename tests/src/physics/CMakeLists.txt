knell_add_test(physics)
