knell_add_test(acoustics_levels knell::mesh knell::import)
