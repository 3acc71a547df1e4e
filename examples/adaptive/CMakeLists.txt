cmake_minimum_required(VERSION 3.25)
project(adaptive LANGUAGES CXX)

if(NOT TARGET knell::device)
  find_package(knell REQUIRED COMPONENTS device)
endif()

add_executable(adaptive main.cpp)
target_link_libraries(adaptive PRIVATE knell::device)
