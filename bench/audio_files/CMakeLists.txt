knell_needs(bench_audio_files knell::files)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
knell_add_bench(audio_files knell::files PkgConfig::sndfile)
