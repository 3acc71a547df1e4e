knell_add_bench(endurance knell::mesh knell::files knell::device knell::bullet)
