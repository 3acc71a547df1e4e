knell_add_test(sound)
