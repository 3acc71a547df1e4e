knell_needs(test_loudness knell::files)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ebur128 QUIET IMPORTED_TARGET libebur128)
knell_add_test(loudness knell::files PkgConfig::ebur128)
