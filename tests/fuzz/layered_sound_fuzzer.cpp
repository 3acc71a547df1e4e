// For what a sound file does. Any text gives a one-line error, or a sound that plays, is saved, released and stopped.
#include <cstdint>

#include "fuzz_input.hpp"
#include "knell/sound_file.hpp"
#include "small_engine.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace knell;
  const std::string_view text{reinterpret_cast<const char*>(bytes), size};
  if (fuzz::may_name_a_real_file(text)) return -1;
  const auto desc = parse_sound_desc(text, "fuzz", "no such folder");
  if (fuzz::refused(desc)) return 0;
  const Sound sound = make_sound(*desc);
  Engine& engine = fuzz::small_engine();
  const Voice voice = engine.play(sound, {.position = Vec3{1, 0, -3}, .category = Category::effects});
  engine.set_parameter(voice, "x", 1, 0.05F, {Boundary::beat, voice});
  fuzz::play_on(engine, 3);
  const std::vector<std::byte> state = engine.save(voice);
  const Result<Voice> restored = engine.restore(sound, state);
  if (!restored && !state.empty() && restored.error().message != "every emitter is taken") std::abort();
  engine.release(voice);
  fuzz::play_on(engine, 2);
  if (engine.inspect(voice).why.empty()) std::abort();
  fuzz::stop_all(engine);
  return 0;
}
