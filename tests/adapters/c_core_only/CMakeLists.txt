# The C API as it builds with no adapter at all. It is compiled here again, and must link against the core alone.
knell_add_test(c_core_only knell::core)
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/adapters/c/*.cpp")
target_sources(test_c_core_only PRIVATE ${sources})
target_compile_definitions(test_c_core_only PRIVATE KNELL_VERSION="${PROJECT_VERSION}")
set_target_properties(test_c_core_only PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
