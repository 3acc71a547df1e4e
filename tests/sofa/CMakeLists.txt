knell_add_test(sofa knell::sofa)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libmysofa REQUIRED IMPORTED_TARGET libmysofa)
target_link_libraries(test_sofa PRIVATE PkgConfig::libmysofa)
target_compile_definitions(test_sofa PRIVATE
  KNELL_KEMAR_FILE="${libmysofa_PREFIX}/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")
