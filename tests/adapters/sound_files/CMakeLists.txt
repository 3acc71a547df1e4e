knell_add_test(sound_files knell::files)
target_include_directories(test_sound_files PRIVATE "${PROJECT_SOURCE_DIR}/adapters/data")
