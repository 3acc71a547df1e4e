find_package(Jolt CONFIG QUIET)
knell_needs("the Jolt adapter" Jolt::Jolt)
include(match_jolt_build.cmake)
knell_match_jolt_build()

knell_add_library(jolt PUBLIC knell::core Jolt::Jolt)
