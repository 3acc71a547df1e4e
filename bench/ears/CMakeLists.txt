knell_add_bench(ears knell::sofa)
