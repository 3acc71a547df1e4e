find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  foreach(module IN ITEMS sndfile vorbisfile libmpg123)
    pkg_check_modules(${module} QUIET IMPORTED_TARGET ${module})
  endforeach()
endif()
find_package(nlohmann_json QUIET)
knell_needs("the files adapter" PkgConfig::sndfile PkgConfig::vorbisfile PkgConfig::libmpg123 nlohmann_json::nlohmann_json)

knell_add_library(files PUBLIC knell::core
  PRIVATE PkgConfig::sndfile PkgConfig::vorbisfile PkgConfig::libmpg123 nlohmann_json::nlohmann_json)
