find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(libmysofa QUIET IMPORTED_TARGET libmysofa)
endif()
find_package(Eigen3 QUIET NO_MODULE)
knell_needs("the SOFA adapter" knell::files PkgConfig::libmysofa Eigen3::Eigen)

knell_add_library(sofa PUBLIC knell::core PRIVATE knell::files PkgConfig::libmysofa $<BUILD_INTERFACE:Eigen3::Eigen>)
