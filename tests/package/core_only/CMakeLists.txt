cmake_minimum_required(VERSION 3.25)
project(core_only LANGUAGES CXX)

if(KNELL_SOURCE)
  include(FetchContent)
  FetchContent_Declare(knell SOURCE_DIR "${KNELL_SOURCE}")
  FetchContent_MakeAvailable(knell)
else()
  find_package(knell 0.1 REQUIRED)
endif()

add_executable(core_only main.cpp)
target_link_libraries(core_only PRIVATE knell::core)
