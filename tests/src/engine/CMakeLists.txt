knell_add_test(engine)
