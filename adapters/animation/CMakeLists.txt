knell_needs("the animation adapter" knell::import)
find_package(nlohmann_json REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)

knell_add_library(animation PUBLIC knell::core PRIVATE knell::data knell::import
  "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json;Eigen3::Eigen;FastFloat::fast_float>")
