knell_host_headers(fmt::fmt /usr/include/fmt)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
