knell_add_test(sofa knell::sofa)

# The tests read the measurements for themselves, and libmysofa installs the set that the built-in ears come from.
find_package(netCDF CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libmysofa REQUIRED IMPORTED_TARGET libmysofa)
find_file(KNELL_KEMAR_FILE MIT_KEMAR_normal_pinna.sofa PATH_SUFFIXES share/libmysofa REQUIRED)
target_link_libraries(test_sofa PRIVATE PkgConfig::libmysofa netCDF::netcdf)
target_compile_definitions(test_sofa PRIVATE KNELL_KEMAR_FILE="${KNELL_KEMAR_FILE}"
  KNELL_SMALL_SOFA_FILE="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/sofa_file/six_directions.sofa")
