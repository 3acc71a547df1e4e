# Hides the host's libraries from a cross build, so that the adapters that link one are left out.
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_CURRENT_LIST_DIR}")

# These are headers, which suit any processor.
foreach(package IN ITEMS hwy nlohmann_json FastFloat RapidJSON)
  set(${package}_DIR "${CMAKE_CURRENT_LIST_DIR}")
endforeach()
set(Eigen3_DIR /usr/share/eigen3/cmake)

# A target for a copy of one of the host's folders of headers, since those beside it are not for the target.
function(knell_host_headers target folder)
  if(NOT TARGET ${target})
    file(COPY "${folder}" DESTINATION "${CMAKE_BINARY_DIR}/host_headers")
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE "${CMAKE_BINARY_DIR}/host_headers")
  endif()
endfunction()
