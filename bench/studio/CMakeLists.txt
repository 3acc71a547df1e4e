knell_add_bench(studio knell_studio)
target_include_directories(bench_studio PRIVATE "${PROJECT_SOURCE_DIR}/tests")
