find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)

knell_add_library(core PRIVATE hwy::hwy Threads::Threads)
target_include_directories(knell_core PRIVATE .)
# Further x86 targets would add compile time and size for no gain, and the kernels need vectors of a known size.
set(KNELL_HIGHWAY_TARGETS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)" CACHE INTERNAL "")
target_compile_definitions(knell_core PRIVATE "${KNELL_HIGHWAY_TARGETS}")
