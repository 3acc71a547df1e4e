find_package(CLI11 QUIET)
find_package(fmt QUIET)
knell_needs("the command line" CLI11::CLI11 fmt::fmt knell::scene knell::device knell::animation)

knell_add_program(knell_cli CLI11::CLI11 fmt::fmt knell::scene knell::device knell::animation)
set_target_properties(knell_cli PROPERTIES OUTPUT_NAME knell)
target_compile_definitions(knell_cli PRIVATE KNELL_VERSION="${PROJECT_VERSION}")
