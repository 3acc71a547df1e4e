# bench_<name>, from the calling folder, linked to the other arguments. It is left out if one of them is.
macro(knell_add_bench name)
  knell_needs("bench_${name}" ${ARGN})
  knell_add_program(bench_${name} ${ARGN})
  target_include_directories(bench_${name} PRIVATE "${PROJECT_SOURCE_DIR}/bench" "${PROJECT_SOURCE_DIR}/tests")
endmacro()

knell_add_folders(.)

# `figures` prints the tables of docs/performance.md, in the page's order.
set(KNELL_BENCH_LINES "" CACHE FILEPATH "A table of ZzFX lines for `figures`. Empty takes the tests' own")
set(arguments_zzfx ${KNELL_BENCH_LINES})
set(commands)
foreach(name IN ITEMS features layers zzfx acoustics physics physics_jolt physics_cold studio)
  if(TARGET bench_${name})
    list(APPEND commands COMMAND bench_${name} ${arguments_${name}} COMMAND ${CMAKE_COMMAND} -E echo)
  endif()
endforeach()
add_custom_target(figures ${commands} USES_TERMINAL VERBATIM)
