# Debian's OpenAL Soft is too old to be the peer; point OpenAL_DIR at conda-forge's.
find_package(OpenAL CONFIG QUIET)
knell_add_bench(mixer knell::core knell::mesh OpenAL::OpenAL)
