knell_needs(bench_features knell_cli knell::c knell::sofa)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(libmysofa QUIET IMPORTED_TARGET libmysofa)
pkg_check_modules(ebur128 QUIET IMPORTED_TARGET libebur128)
find_package(embree QUIET)
find_package(assimp QUIET)
knell_needs(bench_features PkgConfig::libmysofa PkgConfig::ebur128 embree assimp::assimp)
find_file(KNELL_KEMAR_FILE MIT_KEMAR_normal_pinna.sofa PATH_SUFFIXES share/libmysofa REQUIRED)

knell_add_bench(features knell::c knell::scene knell::sofa PkgConfig::sndfile PkgConfig::libmysofa PkgConfig::ebur128 embree assimp::assimp)
add_dependencies(bench_features knell_cli)
target_compile_definitions(bench_features PRIVATE KNELL_PROGRAM="$<TARGET_FILE:knell_cli>"
  KNELL_KEMAR_FILE="${KNELL_KEMAR_FILE}" KNELL_EMBREE_HEADER="embree${embree_VERSION_MAJOR}/rtcore.h")
