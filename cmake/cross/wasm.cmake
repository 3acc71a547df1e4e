# WebAssembly with SIMD, run under Node. Emscripten and Highway are in the active conda environment.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
include("${emscripten}/cmake/Modules/Platform/Emscripten.cmake")

set(CMAKE_CXX_FLAGS_INIT "-msimd128 -fwasm-exceptions")
# The tests read the host's files and environment. Linking at -O0 keeps Emscripten's checks, and skips the slow wasm-opt.
file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/environment.js"
  CONTENT "Module.preRun = [() => Object.assign(ENV, process.env)];\n")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-O0 -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sNODERAWFS \
  --pre-js \"${CMAKE_BINARY_DIR}/environment.js\"")
set(KNELL_BASELINE HWY_WASM)
set(KNELL_HOST_HIGHWAY "$ENV{CONDA_PREFIX}/include/hwy")

include("${CMAKE_CURRENT_LIST_DIR}/no_host_libraries.cmake")
