knell_add_bench(layers knell::core)
