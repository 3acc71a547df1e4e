knell_add_bench(zzfx knell::core)
if(TARGET bench_zzfx)
  target_compile_definitions(bench_zzfx PRIVATE KNELL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
