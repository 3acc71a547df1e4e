# 64-bit Windows with Debian's MinGW-w64, run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CXX_FLAGS_INIT "-march=x86-64-v2 -maes -mpclmul -fno-builtin-sin -fno-builtin-cos")
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(KNELL_BASELINE HWY_SSE4)
set(KNELL_HOST_HIGHWAY /usr/include/hwy)

# MinGW-w64 10's own pow rounds a cube twice, and its sine is wrong at huge angles; ZzFX's noise is sin(phase³). So take
# them from Windows' runtime. The two -fno-builtin flags keep g++ from merging calls into MinGW's sincos.
set(maths "${CMAKE_BINARY_DIR}/ucrt_maths")
if(NOT EXISTS "${maths}.a")
  file(WRITE "${maths}.def" "LIBRARY ucrtbase.dll\nEXPORTS\npow\nsin\ncos\ntan\n")
  execute_process(COMMAND x86_64-w64-mingw32-dlltool -d "${maths}.def" -l "${maths}.a" COMMAND_ERROR_IS_FATAL ANY)
endif()
set(CMAKE_CXX_STANDARD_LIBRARIES "\"${maths}.a\"")

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
include("${CMAKE_CURRENT_LIST_DIR}/no_host_libraries.cmake")
