knell_add_bench(physics knell::bullet)
