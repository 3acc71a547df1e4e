knell_add_test(jolt knell::jolt)
