knell_host_headers(FastFloat::fast_float /usr/include/fast_float)
