knell_add_test(acoustics_houses knell::mesh)
# The reference that it checks against is most of its running time.
target_compile_options(test_acoustics_houses PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)
