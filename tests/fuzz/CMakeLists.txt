option(KNELL_FUZZ "Build the libFuzzer targets (Clang only)" OFF)
if(NOT KNELL_FUZZ)
  return()
endif()

# Each target compiles the readers it tests by itself, so that only they are instrumented.
function(knell_add_fuzzer name)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB readers ${ARGN})
  add_executable(fuzz_${name} ${name}_fuzzer.cpp ${readers})
  target_include_directories(fuzz_${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_compile_options(fuzz_${name} PRIVATE -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
  target_link_libraries(fuzz_${name} PRIVATE knell::core)
endfunction()

knell_add_fuzzer(zzfx_line src/sound/zzfx/line*.cpp src/sound/zzfx/numbers.cpp)
if(TARGET knell::files)
  find_package(nlohmann_json REQUIRED)
  knell_add_fuzzer(sound_file adapters/files/json/*.cpp adapters/files/sounds/sound_reader.cpp
    adapters/files/sounds/sound_writer.cpp adapters/files/sounds/zzfx_json.cpp)
  target_link_libraries(fuzz_sound_file PRIVATE knell::files nlohmann_json::nlohmann_json)
endif()
