# The library must export each function that the header declares, and nothing else.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND "${nm}" --dynamic --defined-only --portability "${library}" OUTPUT_VARIABLE table
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${table}")
list(TRANSFORM exported REPLACE " .*" "")

file(READ "${header}" text)
string(REGEX MATCHALL "\nKNELL_API [^(]+" declared "${text}")
list(TRANSFORM declared REPLACE ".* " "")

set(extra ${exported})
list(REMOVE_ITEM extra ${declared})
set(missing ${declared})
list(REMOVE_ITEM missing ${exported})
if(extra OR missing OR NOT declared)
  message(FATAL_ERROR "exported but not declared: ${extra}\ndeclared but not exported: ${missing}")
endif()
