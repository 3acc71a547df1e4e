cmake_minimum_required(VERSION 3.25)
project(hello_cpp LANGUAGES CXX)

find_package(knell REQUIRED COMPONENTS device)

add_executable(hello_cpp main.cpp)
target_link_libraries(hello_cpp PRIVATE knell::device)
