find_package(PkgConfig REQUIRED)
pkg_check_modules(physfs QUIET IMPORTED_TARGET physfs)
knell_add_test(pak knell::scene knell::sofa PkgConfig::physfs)
target_compile_definitions(test_pak PRIVATE KNELL_CMAKE="${CMAKE_COMMAND}"
  KNELL_SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds")
