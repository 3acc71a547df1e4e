// For .ears files. Any bytes give a one-line error, or ears that play from every side within full scale.
#include <cstdint>

#include "fuzz_input.hpp"
#include "knell/ears.hpp"
#include "small_engine.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const auto table = knell::ears_from_bytes({reinterpret_cast<const char*>(bytes), size});
  if (knell::fuzz::refused(table)) return 0;
  knell::Engine& engine = knell::fuzz::small_engine();
  engine.set_spatializer(knell::OutputMode::hrtf, knell::make_measured_ears(*table));
  engine.set_mode(knell::OutputMode::hrtf);
  static const auto beep = knell::Sound::zzfx("[,,440]");
  for (const knell::Vec3 side : {knell::Vec3{1, 0, 0}, {0, 1, 0}, {0.6F, 0.3F, -0.7F}})
    for (const float away : {-2.0F, 2.0F}) engine.play(beep, {.position = side * away});
  knell::fuzz::play_on(engine, 2);
  knell::fuzz::stop_all(engine);
  return 0;
}
