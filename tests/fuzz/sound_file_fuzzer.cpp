// For sound files and .mres files. Any text gives a one-line error, or a sound that loses nothing when it is saved.
#include <cstdint>
#include <cstdlib>

#include "knell/internal/json.hpp"
#include "knell/sound_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const auto desc = knell::parse_sound_desc({reinterpret_cast<const char*>(bytes), size}, "fuzz");
  if (!desc) {
    if (desc.error().message.find('\n') != std::string::npos) std::abort();
    return 0;
  }
  const auto again = knell::parse_sound_desc(knell::write_sound_desc(*desc), "fuzz");
  if (!again || again->settings != desc->settings || again->comments.size() != desc->comments.size()) std::abort();
  if (knell::write_json(knell::sound_json(*again)) != knell::write_json(knell::sound_json(*desc))) std::abort();
  return 0;
}
