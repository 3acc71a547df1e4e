knell_add_bench(c knell::c knell::core)
