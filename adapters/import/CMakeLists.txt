find_package(nlohmann_json QUIET)
find_package(Eigen3 QUIET NO_MODULE)
find_package(FastFloat QUIET)
knell_needs("the import adapter" knell::data nlohmann_json::nlohmann_json Eigen3::Eigen FastFloat::fast_float)

knell_add_library(import PUBLIC knell::core PRIVATE knell::data
  "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json;Eigen3::Eigen;FastFloat::fast_float>")
# Without one of these, a file that needs it is refused by name.
foreach(codec IN ITEMS draco meshoptimizer)
  find_package(${codec} CONFIG QUIET)
  if(TARGET ${codec}::${codec})
    target_link_libraries(knell_import PRIVATE ${codec}::${codec})
    string(TOUPPER ${codec} name)
    target_compile_definitions(knell_import PRIVATE KNELL_WITH_${name})
  endif()
endforeach()
