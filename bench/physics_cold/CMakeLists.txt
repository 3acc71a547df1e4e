knell_add_bench(physics_cold knell::core)
