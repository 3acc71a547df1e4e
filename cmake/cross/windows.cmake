# 64-bit Windows with Debian's MinGW-w64, run under Wine. KNELL_WINDOWS_LIBRARIES is the prefix of the libraries that
# scripts/cross has built for it.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CXX_FLAGS_INIT "-fno-builtin-sin -fno-builtin-cos -DFLAC__NO_DLL")
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
foreach(kind IN ITEMS EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -static)
endforeach()
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# MinGW-w64 10's own pow rounds a cube twice, and its sine is wrong at huge angles; ZzFX's noise is sin(phase³). So take
# them from Windows' runtime. The two -fno-builtin flags keep g++ from merging calls into MinGW's sincos.
set(maths "${CMAKE_BINARY_DIR}/ucrt_maths")
if(NOT EXISTS "${maths}.a")
  file(WRITE "${maths}.def" "LIBRARY ucrtbase.dll\nEXPORTS\npow\nsin\ncos\ntan\n")
  execute_process(COMMAND x86_64-w64-mingw32-dlltool -d "${maths}.def" -l "${maths}.a" COMMAND_ERROR_IS_FATAL ANY)
endif()
# Opus checks its buffers with libssp.
set(CMAKE_CXX_STANDARD_LIBRARIES "\"${maths}.a\" -lssp")

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES KNELL_WINDOWS_LIBRARIES)
set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32 "${KNELL_WINDOWS_LIBRARIES}")
include("${CMAKE_CURRENT_LIST_DIR}/no_host_libraries.cmake")
set(hwy_DIR "${KNELL_WINDOWS_LIBRARIES}/lib/cmake/hwy")
set(ENV{PKG_CONFIG_LIBDIR} "${KNELL_WINDOWS_LIBRARIES}/lib/pkgconfig")
set(PKG_CONFIG_ARGN --static)
set(fmt_DIR "${CMAKE_CURRENT_LIST_DIR}")
set(CLI11_DIR "${CMAKE_CURRENT_LIST_DIR}")
