# Highway from the host's headers. Choosing an instruction set at run time needs its library, so KNELL_BASELINE fixes one.
knell_host_headers(hwy::hwy "${KNELL_HOST_HIGHWAY}")
target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC HWY_BASELINE_TARGETS=${KNELL_BASELINE})
