// What cues, marks and captions add to the engine's cost, with every sound moving and the listener turning.

#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "knell/access.hpp"
#include "knell/engine.hpp"
#include "knell/random.hpp"
#include "support/timing.hpp"

namespace {

constexpr double frame_seconds = 1.0 / 60;
constexpr int frames_timed = 1200;

knell::Sound bench_noise(std::size_t frames) {
  knell::Random random;
  knell::Samples samples{.interleaved = std::vector<float>(frames)};
  for (float& sample : samples.interleaved) sample = random.uniform(-0.2F, 0.2F);
  return knell::Sound::from_samples(samples);
}

void measure(int count) {
  knell::Engine engine;
  knell::Access access{engine};
  knell::Random random;
  const knell::Sound noise = bench_noise(48000), knock = bench_noise(9600);
  const auto anywhere = [&] { return knell::Vec3{random.uniform(-40, 40), 0, random.uniform(-40, 40)}; };
  std::vector<std::pair<knell::Voice, knell::Vec3>> playing;
  for (int i = 0; i < count; ++i) {
    const knell::Vec3 home = anywhere();
    playing.emplace_back(engine.play(noise, {.position = home,
                                             .pitch = random.uniform(0.8F, 1.2F),
                                             .loop = true,
                                             .category = knell::built_in_categories[1 + random.below(4)],
                                             .caption = "Machine " + std::to_string(i)}),
                         home);
  }
  std::vector<float> mix(2 * 800);
  double engine_seconds = 0, cue_seconds = 0, draw_seconds = 0, clock_seconds = 0;
  std::size_t shapes = 0;
  for (int frame = 0; frame < frames_timed; ++frame) {
    const float angle = static_cast<float>(frame) * 0.01F;
    const knell::Vec3 forward{std::sin(angle), 0, -std::cos(angle)};
    const knell::Vec3 struck = anywhere();
    engine_seconds += knell::bench::cpu_seconds([&] {
      engine.set_listener({.forward = forward});
      for (const auto& [voice, home] : playing) engine.set_position(voice, home + forward);
      if (frame % 3 == 0)
        engine.play(knock, {.position = struck, .kind = knell::CueKind::impact, .material = knell::Material::wood});
      engine.update(frame_seconds);
      engine.render(mix);
    });
    cue_seconds += knell::bench::cpu_seconds([&] { access.update(frame_seconds); });
    draw_seconds += knell::bench::cpu_seconds([&] { shapes += access.draw(1920, 1080).shapes.size(); });
    clock_seconds += knell::bench::cpu_seconds([] {});
  }
  const auto micro = [&](double seconds) { return (seconds - clock_seconds) / frames_timed * 1e6; };
  std::printf("%6d %10.1f %9.1f %7.1f %% %12.1f %7.1f %% %7zu\n", count, micro(engine_seconds), micro(cue_seconds),
              100 * micro(cue_seconds) / micro(engine_seconds), micro(draw_seconds),
              100 * micro(draw_seconds) / micro(engine_seconds), shapes / frames_timed);
}

}  // namespace

int main() {
  std::puts("Microseconds for each frame at 60 a second, and the share of the engine's (update and mix).");
  std::puts("sounds     engine    update     share    draw list     share  shapes");
  for (const int count : {100, 1000, 10000}) measure(count);
}
