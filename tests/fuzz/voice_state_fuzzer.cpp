// For saved voices. The input changes a true state, whose checksum is then made good. That gives a one-line error, or a
// voice that plays within full scale and can be stopped.
#include <cstdint>
#include <cstring>
#include <vector>

#include "fuzz_input.hpp"
#include "small_engine.hpp"

namespace {

using namespace knell;

Sound make_gun() {
  const Sound shot = Sound::zzfx("[,,900,,,.2]");
  return Sound::layers({Sound::variations({shot, shot}, {.repeat = Interval{0.05, 0.1}}),
                        shot.with({.loop = true, .delay = 0.01, .curves = {.pitch = {{"x", {{0, 1}, {1, 2}}}}}}),
                        shot.with({.on_release = true})},
                       {.bpm = 120, .markers = {{0.1, "", "Bang"}}});
}

std::vector<std::byte> true_state(Engine& engine, const Sound& gun) {
  const std::array<Vec3, 2> line{{{1, 0, 0}, {4, 0, 4}}};
  const Voice voice = engine.play(gun, {.velocity = Vec3{1, 0, 0}, .cone = Cone{}, .along = line});
  engine.set_muffling(voice, 0.5F);
  engine.set_parameter(voice, "x", 1, 1);
  fuzz::play_on(engine, 2);
  engine.release(voice, {Boundary::bar, voice});
  engine.stop(voice, 1);
  std::vector<std::byte> state = engine.save(voice);
  fuzz::stop_all(engine);
  return state;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  Engine& engine = fuzz::small_engine();
  static const Sound gun = make_gun();
  static const std::vector<std::byte> original = true_state(engine, gun);
  std::vector<std::byte> state = original;
  const std::size_t checked = state.size() - 8;

  // Each four bytes put one number in place of a field. Fields are doubles, and count from the end, past the texts.
  constexpr std::array numbers{0.0, 1.0, 2.0,  3.0,  0.01,  1e-30,       255.0,
                               1e6, 1e9, 1e12, 3e38, 1e300, double{NAN}, double{INFINITY}};
  for (std::size_t i = 0; i + 4 <= size; i += 4) {
    const std::size_t back = 8 * (1 + (bytes[i] + 256U * bytes[i + 1]) % (checked / 8 - 1)) + bytes[i + 3] % 4;
    const double number = numbers[bytes[i + 2] / 2 % numbers.size()] * (bytes[i + 2] % 2 == 0 ? 1 : -1);
    std::memcpy(&state[checked - back], &number, 8);
  }
  std::uint64_t sum = 0xcbf29ce484222325U;  // FNV-1a
  for (const std::byte byte : std::span{state}.first(checked))
    sum = (sum ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3U;
  std::memcpy(&state[checked], &sum, 8);

  const Result<Voice> voice = engine.restore(gun, state);
  if (!fuzz::refused(voice)) {
    fuzz::play_on(engine, 3);
    if (engine.inspect(*voice).why.empty()) std::abort();
  }
  fuzz::stop_all(engine);
  return 0;
}
