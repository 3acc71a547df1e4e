find_package(Jolt CONFIG QUIET)
knell_needs("the Jolt adapter" Jolt::Jolt)

knell_add_library(jolt PUBLIC knell::core Jolt::Jolt)
