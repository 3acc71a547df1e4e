# Hides the host's libraries from a cross build, so that the adapters are left out.
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_CURRENT_LIST_DIR}")

# These two are headers, which suit any processor.
set(hwy_DIR "${CMAKE_CURRENT_LIST_DIR}")
set(Eigen3_DIR /usr/share/eigen3/cmake)
