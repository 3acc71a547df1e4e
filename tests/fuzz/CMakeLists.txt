option(KNELL_FUZZ "Build the libFuzzer targets, and instrument the libraries for them (Clang only)" OFF)
if(NOT KNELL_FUZZ)
  return()
endif()

get_property(libraries GLOBAL PROPERTY KNELL_LIBRARIES)
foreach(library IN LISTS libraries)
  target_compile_options(knell_${library} PUBLIC
    -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  target_link_options(knell_${library} PUBLIC -fsanitize=fuzzer-no-link,address,undefined)
endforeach()

# fuzz_<name>, for a reader in `library`. It is left out if the library is.
function(knell_add_fuzzer name library)
  knell_needs("fuzz_${name}" ${library})
  add_executable(fuzz_${name} ${name}_fuzzer.cpp)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE ${library})
endfunction()

knell_add_fuzzer(zzfx_line knell::core)
knell_add_fuzzer(sound_file knell::files)
knell_add_fuzzer(mix_file knell::files)
knell_add_fuzzer(access_file knell::files)
knell_add_fuzzer(audio_file knell::files)
knell_add_fuzzer(sofa_file knell::sofa)
knell_add_fuzzer(animation_file knell::animation)
knell_add_fuzzer(level_file knell::import)
knell_add_fuzzer(scene_file knell::scene)
