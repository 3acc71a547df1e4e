# Highway from the host's headers. Choosing an instruction set at run time needs its library, so KNELL_BASELINE fixes one.
set(headers "${CMAKE_BINARY_DIR}/highway")
# The headers beside them are not for the target.
file(COPY "${KNELL_HOST_HIGHWAY}" DESTINATION "${headers}")
add_library(hwy::hwy INTERFACE IMPORTED)
target_include_directories(hwy::hwy INTERFACE "${headers}")
target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC HWY_BASELINE_TARGETS=${KNELL_BASELINE})
