knell_add_bench(acoustics knell::mesh knell::bullet)
target_include_directories(bench_acoustics PRIVATE "${PROJECT_SOURCE_DIR}/src")
