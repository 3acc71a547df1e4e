# bench_<name>, from the calling folder, linked to the other arguments. It is left out if one of them is.
macro(knell_add_bench name)
  knell_needs("bench_${name}" ${ARGN})
  knell_add_program(bench_${name} ${ARGN})
  target_include_directories(bench_${name} PRIVATE "${PROJECT_SOURCE_DIR}/bench")
endmacro()

knell_add_folders(.)
