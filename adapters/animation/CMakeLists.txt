find_package(assimp CONFIG QUIET)
knell_needs("the animation adapter" assimp::assimp knell::files)

knell_add_library(animation PUBLIC knell::core PRIVATE knell::files assimp::assimp)
