knell_add_bench(physics_jolt knell::jolt)
