knell_add_test(zzfx knell::core)
