knell_add_bench(physics_jolt knell::jolt)
target_include_directories(bench_physics_jolt PRIVATE "${PROJECT_SOURCE_DIR}/tests")
