knell_add_test(sound_files knell::files)
