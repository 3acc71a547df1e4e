// Any text gives a one-line error, or a mix that an engine takes and plays within full scale.
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "knell/engine.hpp"
#include "knell/mix_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const auto mix = knell::parse_mix({reinterpret_cast<const char*>(bytes), size}, "fuzz");
  if (!mix) {
    if (mix.error().message.find('\n') != std::string::npos) std::abort();
    return 0;
  }
  knell::Engine engine{{.rate = 8000, .voices = 8, .emitters = 8, .log = [](knell::LogLevel, std::string_view) {}}};
  if (!engine.set_mix(*mix)) return 0;
  const auto beep = knell::Sound::zzfx("[,,440]");
  for (const auto& entry : mix->categories) engine.play(beep, {.category = entry.category});
  std::array<float, 2048> out{};
  engine.render_offline(out);
  for (const float sample : out)
    if (!(std::abs(sample) <= 1)) std::abort();
  return 0;
}
