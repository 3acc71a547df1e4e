# Debian's OpenAL Soft is too old to be the peer; point OpenAL_DIR at conda-forge's.
find_package(OpenAL CONFIG QUIET)
knell_add_bench(mixer knell::core knell::mesh OpenAL::OpenAL)
# It needs the newer libstdc++ that lies beside it.
target_link_directories(bench_mixer PRIVATE $<TARGET_FILE_DIR:OpenAL::OpenAL>)
