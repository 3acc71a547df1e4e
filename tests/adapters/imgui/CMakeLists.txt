knell_add_test(imgui knell::imgui)
