find_package(Qt6 QUIET GLOBAL COMPONENTS Widgets)
knell_needs("the Qt adapter" Qt6::Widgets)

knell_add_library(qt PUBLIC knell::core Qt6::Widgets)
