knell_add_test(struck)
