#include <chrono>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "endurance/busy_game.hpp"
#include "endurance/runs.hpp"
#include "knell/device.hpp"
#include "knell/files.hpp"
#include "knell/simulation.hpp"
#include "support/house.hpp"
#include "support/timing.hpp"

namespace knell::bench {
namespace {

using test::House;

/// Notes the audio thread's processor time from one block to the next: `render()`, and the device's work around it.
class BlockTimer final : public OutputTap {
 public:
  explicit BlockTimer(int seconds) { costs.reserve(static_cast<std::size_t>(seconds) * 1000); }

  void write(std::span<const float> /*interleaved*/, int /*channels*/, bool /*may_wait*/) override {
    const double now = thread_cpu_seconds();
    if (last_ > 0 && costs.size() < costs.capacity()) costs.push_back(now - last_);
    last_ = now;
  }

  std::vector<double> costs;

 private:
  double last_ = 0;
};

void print_spread(const char* what, const std::vector<double>& seconds) {
  if (seconds.empty()) return;
  std::printf("| %s | %zu | %.2f | %.2f | %.2f |\n", what, seconds.size(), median(seconds) * 1e3,
              percentile(seconds, 0.999) * 1e3, percentile(seconds, 1) * 1e3);
}

/// Something that the game does every so many frames, and what the second after each time cost.
struct Upset {
  const char* name;
  std::size_t every, first;
  std::vector<double> costs{};

  std::size_t count_by(std::size_t frame) const { return (frame + every - first) / every; }
  bool is_at(std::size_t frame) const { return frame % every == first; }
  void note(std::size_t frame, double cost) {
    if (frame >= first && (frame - first) % every < 60) costs.push_back(cost);
  }
};

/// 224 loops in the house, 16 of them streamed from a file.
void play_loops(Engine& engine, const House& house, const std::filesystem::path& file, Random& random) {
  Samples noise{1, 44100, std::vector<float>(44100 * 30)};
  for (float& sample : noise.interleaved) sample = random.uniform(-0.01F, 0.01F);
  static_cast<void>(write_wav(file, noise));
  const Sound streamed = load_audio(file, Storage::stream), held = load_audio(file, Storage::memory);
  for (int i = 0; i < 224; ++i)
    engine.play(i < 16 ? streamed : held, {.position = house.random_point(random),
                                           .pitch = random.uniform(0.8F, 1.25F),
                                           .loop = true,
                                           .offset = random.uniform(0, 30)});
}

}  // namespace

bool run_live(int seconds) {
  constexpr std::array modes{OutputMode::stereo, OutputMode::hrtf, OutputMode::binaural, OutputMode::stereo};
  constexpr int bodies = 24;
  Random random{1};
  const House house{4};
  const auto file = std::filesystem::temp_directory_path() / "knell-endurance.wav";
  Engine engine;
  engine.set_geometry(house.geometry());
  play_loops(engine, house, file, random);
  BusyGame game{engine, house};
  Simulation physics{engine};
  physics.add_box({-50, -1, -50}, {50, 0.05F, 50}, Material::stone);
  for (int i = 0; i < bodies; ++i)
    static_cast<void>(
        physics.add_body({.material = static_cast<Material>(i % 8), .position = house.point_in(i % 9, random, 2)}));

  const auto timer = std::make_shared<BlockTimer>(seconds);
  engine.add_tap(timer);
  const auto walk = house.walk(static_cast<std::size_t>(seconds) * 60, 1.4F / 60, random);
  Upset teleport{"the second after a teleport", 1200, 300}, mode{"after a mode switch", 1800, 600},
      level{"after a new level", 3600, 1000};
  std::vector<double> updates;
  bool audible = false;
  {
    const Device device{engine};
    auto next_frame = std::chrono::steady_clock::now();
    for (std::size_t frame = 0; frame < walk.size(); ++frame) {
      if (frame % 15 == 0) physics.reset_body(frame / 15 % bodies);
      physics.step(1.0 / 60);
      game.frame();
      const auto next_level = level.is_at(frame) ? house.geometry() : nullptr;
      updates.push_back(cpu_seconds([&] {
        if (mode.is_at(frame)) engine.set_mode(modes[mode.count_by(frame) % modes.size()]);
        if (next_level) engine.set_geometry(next_level);
        engine.set_listener({.position = walk[(frame + teleport.count_by(frame) * 500) % walk.size()]});
        engine.update(1.0 / 60);
      }));
      for (Upset* upset : {&teleport, &mode, &level}) upset->note(frame, updates.back());
      std::this_thread::sleep_until(next_frame += std::chrono::nanoseconds{1'000'000'000 / 60});
    }
    audible = device.is_audible();
  }
  std::filesystem::remove(file);
  std::puts("| milliseconds | count | median | 99.9th percentile | worst |\n|---|---|---|---|---|");
  print_spread("audio thread, each block", timer->costs);
  print_spread("game thread, the first frame", {updates.front()});
  print_spread("every later frame", {updates.begin() + 1, updates.end()});
  for (const Upset* upset : {&teleport, &mode, &level}) print_spread(upset->name, upset->costs);
  if (!audible) std::puts("there was no sound card");
  return audible;
}

}  // namespace knell::bench
