find_package(FastFloat QUIET)
find_package(RapidJSON CONFIG QUIET)
if(RapidJSON_FOUND AND NOT TARGET RapidJSON) # Only its newer versions make a target.
  add_library(RapidJSON INTERFACE IMPORTED)
  target_include_directories(RapidJSON INTERFACE ${RAPIDJSON_INCLUDE_DIRS})
endif()
knell_needs("the data adapter" RapidJSON FastFloat::fast_float)

knell_add_library(data PUBLIC knell::core PRIVATE "$<BUILD_INTERFACE:RapidJSON;FastFloat::fast_float>")
