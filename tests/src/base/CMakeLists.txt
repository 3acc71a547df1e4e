knell_add_test(base)
