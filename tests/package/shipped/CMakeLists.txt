cmake_minimum_required(VERSION 3.25)
project(shipped LANGUAGES CXX)

find_package(knell REQUIRED COMPONENTS device mesh)

add_executable(shipped main.cpp)
target_link_libraries(shipped PRIVATE knell::device knell::mesh)
