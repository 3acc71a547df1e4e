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
  run("${program}")
  file(READ "${work}/mix.wav" samples OFFSET 40000 LIMIT 400 HEX)
  if(NOT samples MATCHES "[1-9a-f]")
    message(FATAL_ERROR "${program} made no sound")
  endif()
endfunction()

function(FindPackage)
  install_components(core files sofa steam device)
  configure_game("${source}/examples/hello_cpp")
  run("${CMAKE_COMMAND}" --build "${work}/game")
  expect_to_sound("${work}/game/hello_cpp")
endfunction()

function(PkgConfig)
  install_components(core files sofa steam device)
  set(ENV{PKG_CONFIG_PATH} "${prefix}/${libdir}/pkgconfig")
  execute_process(COMMAND pkg-config --cflags --libs knell-device OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  run("${compiler}" -std=c++20 "${source}/examples/hello_cpp/main.cpp" ${flags} "-Wl,-rpath,${prefix}/${libdir}"
    -o "${work}/hello_cpp")
  expect_to_sound("${work}/hello_cpp")
endfunction()

# With the adapters' libraries hidden.
function(CoreAlone)
  install_components(core)
  configure_game("${CMAKE_CURRENT_LIST_DIR}/core_only" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
    -DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON)
  run("${CMAKE_COMMAND}" --build "${work}/game")
  run("${work}/game/core_only")
endfunction()

# Configuring is enough to see what knell would build, and what it would add to the game's own command.
function(Subdirectory)
  configure_game("${CMAKE_CURRENT_LIST_DIR}/core_only" "-DKNELL_SOURCE=${source}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
  file(STRINGS "${work}/game/compile_commands.json" unwanted REGEX "\"command\".*CMakeFiles/(test_|bench_|knell(-|\\.dir))")
  file(STRINGS "${work}/game/compile_commands.json" command REGEX "\"command\".*CMakeFiles/core_only")
  if(unwanted OR NOT command OR command MATCHES " -[DWfmO]|hwy")
    message(FATAL_ERROR "knell leaks into the game's build: ${unwanted} ${command}")
  endif()
endfunction()

cmake_language(CALL ${test})
