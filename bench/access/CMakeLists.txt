knell_add_bench(access knell::core)
