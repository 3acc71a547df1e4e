find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)

knell_add_library(core PRIVATE hwy::hwy Threads::Threads)
target_include_directories(knell_core PRIVATE .)
# Each further x86 target would add compile time and size for no gain.
target_compile_definitions(knell_core PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL)")
