find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h)
if(NOT RAPIDJSON_INCLUDE_DIR)
  message(STATUS "knell: the data adapter is off: RapidJSON was not found")
  return()
endif()

knell_add_library(data PUBLIC knell::core)
target_include_directories(knell_data SYSTEM PRIVATE "${RAPIDJSON_INCLUDE_DIR}")
