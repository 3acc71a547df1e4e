knell_add_bench(physics knell::bullet)
target_include_directories(bench_physics PRIVATE "${PROJECT_SOURCE_DIR}/tests")
