knell_add_bench(sound_library knell::files)
