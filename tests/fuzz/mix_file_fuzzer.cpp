// Any text gives a one-line error, or a mix that an engine takes and plays within full scale.
#include <cstdint>

#include "fuzz_input.hpp"
#include "knell/mix_file.hpp"
#include "small_engine.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text{reinterpret_cast<const char*>(bytes), size};
  if (knell::fuzz::may_name_a_real_file(text)) return -1;
  auto mix = knell::parse_mix(text, "fuzz", {.folder = "no such folder"});
  if (knell::fuzz::refused(mix)) return 0;
  // An engine keeps every bus and material that it has met, so it is given a few names over and over.
  mix->materials.clear();
  mix->categories.resize(std::min(mix->categories.size(), knell::built_in_categories.size()));
  for (std::size_t i = 0; i < mix->categories.size(); ++i) {
    mix->categories[i].category = knell::built_in_categories[i];
    for (knell::BusDucking& ducking : mix->categories[i].settings.duck) ducking.by = knell::Category::ui;
  }
  knell::Engine& engine = knell::fuzz::small_engine();
  if (knell::fuzz::refused(engine.set_mix(*mix))) return 0;
  static const auto beep = knell::Sound::zzfx("[,,440]");
  for (const auto& entry : mix->categories) engine.play(beep, {.category = entry.category});
  knell::fuzz::play_on(engine, 2);
  knell::fuzz::stop_all(engine);
  return 0;
}
