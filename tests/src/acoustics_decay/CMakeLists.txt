find_package(nlohmann_json QUIET)
knell_add_test(acoustics_decay knell::mesh nlohmann_json::nlohmann_json)
# The reference that it checks against is most of its running time.
target_compile_options(test_acoustics_decay PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)
