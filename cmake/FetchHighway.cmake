# Builds the core's one library from its source, in place of find_package(hwy).
include(FetchContent)

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(HWY_ENABLE_CONTRIB OFF)
set(HWY_ENABLE_EXAMPLES OFF)
set(HWY_ENABLE_TESTS OFF)
set(HWY_ENABLE_INSTALL ${KNELL_INSTALL})
set(HWY_FORCE_STATIC_LIBS ON)

FetchContent_Declare(hwy SYSTEM OVERRIDE_FIND_PACKAGE
  GIT_REPOSITORY https://github.com/google/highway.git
  GIT_TAG 2607d3b5b0113992fe84d3848859eae13b3b52c1) # 1.4.0
FetchContent_MakeAvailable(hwy)
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()
