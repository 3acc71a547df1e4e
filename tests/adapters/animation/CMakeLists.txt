knell_add_test(animation knell::animation knell::data)
