cmake_minimum_required(VERSION 3.25)

set(work "${CMAKE_CURRENT_BINARY_DIR}/${test}")
set(prefix "${work}/moved")
file(REMOVE_RECURSE "${work}")
set(ENV{KNELL_AUDIO} off)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Installs somewhere, then moves it all to `prefix`.
function(install_components)
  foreach(component IN LISTS ARGN)
    run("${CMAKE_COMMAND}" --install "${build}" --prefix "${work}/installed" --component ${component})
  endforeach()
  file(RENAME "${work}/installed" "${prefix}")
endfunction()

function(configure_game folder)
  run("${CMAKE_COMMAND}" -S "${folder}" -B "${work}/game" -G Ninja "-DCMAKE_CXX_COMPILER=${compiler}"
    "-DCMAKE_PREFIX_PATH=${prefix}" ${ARGN})
endfunction()

function(expect_to_sound program)
  set(ENV{KNELL_RECORD} "${work}/mix.wav")
  run("${program}" ${ARGN})
  file(READ "${work}/mix.wav" samples OFFSET 40000 LIMIT 400 HEX)
  if(NOT samples MATCHES "[1-9a-f]")
    message(FATAL_ERROR "${program} made no sound")
  endif()
endfunction()

# Prints a program's size and the libraries that it names itself, and fails if one matches.
function(expect_not_to_link program pattern)
  execute_process(COMMAND readelf --dynamic "${program}" OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "lib[^] /]+\\.so" libraries "${table}")
  run(strip "${program}")
  file(SIZE "${program}" bytes)
  message(STATUS "${program} is ${bytes} bytes, and links ${libraries}")
  if(libraries MATCHES "${pattern}" OR NOT libraries MATCHES "cubeb|knell")
    message(FATAL_ERROR "it should link the device, and nothing like ${pattern}")
  endif()
endfunction()

function(FindPackage)
  install_components(core files sofa steam device)
  configure_game("${source}/examples/hello_cpp" -DCMAKE_EXE_LINKER_FLAGS=-Wl,--as-needed)
  run("${CMAKE_COMMAND}" --build "${work}/game")
  expect_to_sound("${work}/game/hello_cpp")
  expect_not_to_link("${work}/game/hello_cpp" "sndfile|mpg123|FLAC|ogg|vorbis|opus|netcdf")
endfunction()

# A device, a level and audio files.
function(ShippedGame)
  install_components(core files sofa steam device import mesh)
  configure_game("${CMAKE_CURRENT_LIST_DIR}/shipped")
  run("${CMAKE_COMMAND}" --build "${work}/game")
  expect_to_sound("${work}/game/shipped" "${source}/tests/fuzz/seeds/level_file/floor.obj" "${work}/tone.wav")
  if(lgpl)
    expect_not_to_link("${work}/game/shipped" "netcdf")
  else()
    expect_not_to_link("${work}/game/shipped" "netcdf|sndfile|mpg123")
  endif()
endfunction()

# The other arguments are the compiler's command.
function(expect_to_sound_with_pkg_config module)
  set(ENV{PKG_CONFIG_PATH} "${prefix}/${libdir}/pkgconfig")
  execute_process(COMMAND pkg-config --cflags --libs ${module} OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  run(${ARGN} ${flags} "-Wl,-rpath,${prefix}/${libdir}" -o "${work}/hello")
  expect_to_sound("${work}/hello")
endfunction()

function(PkgConfig)
  install_components(core files sofa steam device)
  expect_to_sound_with_pkg_config(knell-device "${compiler}" -std=c++20 "${source}/examples/hello_cpp/main.cpp")
endfunction()

# The shared C library holds the other parts, unless they are shared libraries too.
function(install_c)
  if(shared OR NOT c_shared)
    install_components(core files sofa steam device import mesh c)
  else()
    install_components(c)
  endif()
endfunction()

function(FindPackageFromC)
  install_c()
  configure_game("${source}/examples/hello_c" "-DCMAKE_C_COMPILER=${c_compiler}" --no-warn-unused-cli)
  run("${CMAKE_COMMAND}" --build "${work}/game")
  expect_to_sound("${work}/game/hello_c")
endfunction()

function(PkgConfigFromC)
  install_c()
  expect_to_sound_with_pkg_config(knell-c "${c_compiler}" -std=c99 -pedantic-errors "${source}/examples/hello_c/main.c")
endfunction()

# test_game plays it.
function(Game)
  install_components(core files sofa steam device bullet)
  configure_game("${source}/examples/game")
  run("${CMAKE_COMMAND}" --build "${work}/game")
endfunction()

# With the adapters' libraries hidden.
function(CoreAlone)
  install_components(core)
  configure_game("${CMAKE_CURRENT_LIST_DIR}/core_only" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
    -DCMAKE_DISABLE_FIND_PACKAGE_cubeb=ON)
  run("${CMAKE_COMMAND}" --build "${work}/game")
  run("${work}/game/core_only")
endfunction()

# The message follows the chain of needs down to the one that is not met.
function(MissingPart)
  install_components(core files sofa steam device)
  execute_process(COMMAND "${CMAKE_COMMAND}" -S "${source}/examples/hello_cpp" -B "${work}/game" -G Ninja
    "-DCMAKE_PREFIX_PATH=${prefix}" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON ERROR_VARIABLE error)
  string(REGEX REPLACE "[ \n]+" " " error "${error}")
  if(NOT error MATCHES "knell::device needs knell::files, which needs PkgConfig::flac, which was not found")
    message(FATAL_ERROR "the cause is not named: ${error}")
  endif()
endfunction()

function(PlainConfigure)
  unset(ENV{CMAKE_BUILD_TYPE})
  configure_game("${source}" -DKNELL_BUILD_PROGRAMS=OFF -DKNELL_BUILD_TESTS=OFF -DKNELL_BUILD_BENCH=OFF)
  execute_process(COMMAND ninja -C "${work}/game" -t commands knell_core OUTPUT_VARIABLE commands COMMAND_ERROR_IS_FATAL ANY)
  if(NOT commands MATCHES " -O[23] [^\n]*/Unity/")
    message(FATAL_ERROR "the core is not optimised as one file: ${commands}")
  endif()
endfunction()

# A dry run is enough to see what knell would build, and what it would add to the game's own command.
function(Subdirectory)
  configure_game("${CMAKE_CURRENT_LIST_DIR}/core_only" "-DKNELL_SOURCE=${source}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
  execute_process(COMMAND ninja -C "${work}/game" -t commands all OUTPUT_VARIABLE commands COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "CMakeFiles/[^/ ]+\\.dir" unwanted "${commands}")
  list(FILTER unwanted EXCLUDE REGEX "/(knell_core|core_only)\\.dir")
  file(STRINGS "${work}/game/compile_commands.json" command REGEX "\"command\".*CMakeFiles/core_only")
  if(unwanted OR NOT command OR command MATCHES " -[DWfmO]|hwy")
    message(FATAL_ERROR "knell leaks into the game's build: ${unwanted} ${command}")
  endif()
endfunction()

cmake_language(CALL ${test})
