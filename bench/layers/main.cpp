// What layers cost beside as many plain sounds: moving, looping, and each following a parameter.

#include <cmath>

#include "knell/engine.hpp"
#include "knell/random.hpp"
#include "support/table.hpp"
#include "support/timing.hpp"

namespace knell::bench {
namespace {

constexpr int frames_a_second = 60, layers_each = 4;

Sound noise_loop(std::uint64_t seed, SoundCurves curves = {}) {
  Random random{seed};
  Samples samples{1, 44100, std::vector<float>(44100)};
  for (float& sample : samples.interleaved) sample = random.uniform(-0.01F, 0.01F);
  return Sound::from_samples(std::move(samples), {.loop = true, .curves = std::move(curves)});
}

/// `sounding` of its layers are heard.
Sound layered(bool has_curves, int sounding) {
  std::vector<Sound> layers;
  layers.reserve(layers_each);
  for (int i = 0; i < layers_each; ++i) {
    const Curves blend{{"x", {{-1, i < sounding ? 0.2F : 0}, {1, i < sounding ? 1.0F : 0}}}};
    layers.push_back(noise_loop(i + 1, {.blend = has_curves ? blend : Curves{}}));
  }
  return Sound::layers(layers);
}

class Game {
 public:
  Game(const std::vector<Sound>& sounds, int count, int budget) : engine_{{.voices = budget}} {
    for (int i = 0; i < count; ++i)
      voices_.push_back(engine_.play(sounds[i % sounds.size()], {.position = Vec3{}, .offset = 0.003 * i}));
  }

  /// Processor seconds for a second of frames.
  double run() {
    return cpu_seconds([&] {
      for (int frame = 0; frame < frames_a_second; ++frame, time_ += 1.0F / frames_a_second) {
        for (std::size_t i = 0; i < voices_.size(); ++i) {
          const float angle = static_cast<float>(i) + 0.6F * time_, radius = 5 + static_cast<float>(i % 40);
          engine_.set_position(voices_[i], {radius * std::cos(angle), 0, radius * std::sin(angle)});
        }
        engine_.set_parameter("x", std::sin(time_));
        engine_.update(1.0 / frames_a_second);
        engine_.render(mix_);
      }
    });
  }

 private:
  Engine engine_;
  std::vector<Voice> voices_;
  std::vector<float> mix_ = std::vector<float>(2 * 48000 / frames_a_second);
  float time_ = 0;
};

}  // namespace
}  // namespace knell::bench

int main() {
  using namespace knell::bench;
  print_heading(
      {"sounds of four layers", "four times as many plain ones, ms", "layers", "with curves", "three of four silent"});
  for (const int count : {8, 64, 640}) {
    const int budget = count * layers_each;
    Game games[]{{{noise_loop(1), noise_loop(2), noise_loop(3), noise_loop(4)}, budget, budget},
                 {{layered(false, layers_each)}, count, budget},
                 {{layered(true, layers_each)}, count, budget},
                 {{layered(true, 1)}, count, budget}};
    std::vector<double> seconds[std::size(games)];
    for (int round = 0; round < 15; ++round)
      for (std::size_t i = 0; i < std::size(games); ++i) seconds[i].push_back(games[i].run());
    const auto ratio = [&](std::size_t i) { return figure(median(seconds[i]) / median(seconds[0])); };
    print_row({std::to_string(count), figure(median(seconds[0]) * 1e3), ratio(1), ratio(2), ratio(3)});
  }
}
