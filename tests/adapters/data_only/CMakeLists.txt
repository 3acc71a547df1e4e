knell_add_test(data_only knell::data)
