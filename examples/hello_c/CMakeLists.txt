cmake_minimum_required(VERSION 3.25)
project(hello_c LANGUAGES C)

find_package(knell REQUIRED COMPONENTS c)

add_executable(hello_c main.c)
target_link_libraries(hello_c PRIVATE knell::c)
