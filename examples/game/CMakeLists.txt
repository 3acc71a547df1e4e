cmake_minimum_required(VERSION 3.25)
project(crates LANGUAGES CXX)

find_package(SDL2 REQUIRED)
if(NOT TARGET knell::core)
  find_package(knell REQUIRED COMPONENTS device bullet)
endif()

add_executable(crates main.cpp audio.cpp guard.cpp screen.cpp yard.cpp)
# SDL2test comes with SDL, and has a small font.
target_link_libraries(crates PRIVATE knell::device knell::bullet SDL2::SDL2test SDL2::SDL2)
