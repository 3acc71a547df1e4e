knell_add_test(device knell::device knell::files)
