knell_needs("Studio" knell::qt knell::scene knell::device)
find_package(Qt6 QUIET COMPONENTS Widgets)
find_package(Eigen3 QUIET NO_MODULE)
knell_needs("Studio" Eigen3::Eigen)

# All but main(), so that tests and benchmarks drive the same widgets.
add_library(knell_studio STATIC)
knell_configure(knell_studio)
get_target_property(sources knell_studio SOURCES)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
set_target_properties(knell_studio PROPERTIES SOURCES "${sources}" AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF
  OPTIMIZE_DEPENDENCIES ON)
target_include_directories(knell_studio PUBLIC .)
target_link_libraries(knell_studio PUBLIC knell::qt knell::scene knell::device knell::files PRIVATE Eigen3::Eigen)
qt_add_resources(knell_studio manual PREFIX / BASE "${PROJECT_SOURCE_DIR}" FILES "${PROJECT_SOURCE_DIR}/docs/studio.md")

add_executable(knell-studio main.cpp)
set_target_properties(knell-studio PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(knell-studio PRIVATE knell_studio)
knell_use_utf8(knell-studio)
