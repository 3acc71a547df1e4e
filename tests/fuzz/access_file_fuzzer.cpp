// For accessibility.json. Any text gives a one-line error, or settings that can be saved over it and read back.
#include <cstdint>

#include "fuzz_input.hpp"
#include "knell/access_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const knell::fuzz::InputFile file{{reinterpret_cast<const char*>(bytes), size}, ".json"};
  const auto settings = knell::load_access_settings(file.path());
  if (knell::fuzz::refused(settings)) return 0;
  if (!knell::save_access_settings(file.path(), *settings)) std::abort();
  const auto again = knell::load_access_settings(file.path());
  if (!again || *again != *settings) std::abort();
  return 0;
}
