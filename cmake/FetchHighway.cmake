# Builds the core's one library from its source, in place of find_package(hwy).
include(FetchContent)

# Highway takes these only from the cache.
set(HWY_ENABLE_CONTRIB OFF CACHE BOOL "")
set(HWY_ENABLE_EXAMPLES OFF CACHE BOOL "")
set(HWY_ENABLE_TESTS OFF CACHE BOOL "")
set(HWY_ENABLE_INSTALL ${KNELL_INSTALL} CACHE BOOL "")
set(HWY_FORCE_STATIC_LIBS ON CACHE BOOL "")

FetchContent_Declare(hwy SYSTEM OVERRIDE_FIND_PACKAGE
  GIT_REPOSITORY https://github.com/google/highway.git
  GIT_TAG 2607d3b5b0113992fe84d3848859eae13b3b52c1) # 1.4.0
FetchContent_MakeAvailable(hwy)
add_library(hwy::hwy ALIAS hwy)
# Highway has no switch for these two, but installs the second.
set_target_properties(hwy_list_targets PROPERTIES EXCLUDE_FROM_ALL ON)
if(NOT HWY_ENABLE_INSTALL)
  set_target_properties(hwy_test PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
