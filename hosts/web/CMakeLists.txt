# The WebAssembly module of the npm package. tools/build.ts configures this, and lists the calls that the package makes.
set(KNELL_WEB_EXPORTS "" CACHE STRING "The C functions to keep, each with a leading underscore, between commas")
if(NOT KNELL_WEB_EXPORTS)
  return()
endif()
knell_needs("the web module" knell::c knell::data knell::mesh)

# Reading files and checking arguments are large and seldom run, and a page pays for every byte.
foreach(library IN ITEMS data c)
  target_compile_options(knell_${library} PRIVATE -Oz)
endforeach()

add_executable(knell_web module.c decimals.c)
target_link_libraries(knell_web PRIVATE knell::c)
set_target_properties(knell_web PROPERTIES SUFFIX .wasm LINKER_LANGUAGE CXX UNITY_BUILD OFF
  COMPILE_WARNING_AS_ERROR ${KNELL_WERROR})
# A worklet can run none of Emscripten's JavaScript.
target_link_options(knell_web PRIVATE -Oz --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=512KB
  -sERROR_ON_UNDEFINED_SYMBOLS=0 "-sEXPORTED_FUNCTIONS=_aligned_alloc,_free,${KNELL_WEB_EXPORTS}")
# See decimals.c.
target_link_options(knell_web PRIVATE
  LINKER:--wrap=_ZNSt3__220__d2fixed_buffered_nEPcS0_dj,--wrap=_ZNSt3__218__d2exp_buffered_nEPcS0_dj)
