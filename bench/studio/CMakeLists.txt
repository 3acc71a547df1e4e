knell_needs(bench_studio knell-player)
knell_add_bench(studio knell_studio)
add_dependencies(bench_studio knell-studio knell-player)
target_compile_definitions(bench_studio PRIVATE KNELL_STUDIO="$<TARGET_FILE:knell-studio>"
  KNELL_PLAYER="$<TARGET_FILE:knell-player>")
