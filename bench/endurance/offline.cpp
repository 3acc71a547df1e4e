#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#include "endurance/busy_game.hpp"
#include "endurance/runs.hpp"
#include "knell/physics.hpp"
#include "support/house.hpp"

namespace knell::bench {
namespace {

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

/// One second of silence with a click in its middle.
Sound click_loop(int rate) {
  Samples samples{1, rate, std::vector<float>(rate)};
  samples.interleaved[rate / 2] = 0.5F;
  return Sound::from_samples(std::move(samples), {.loop = true});
}

/// Frames by which a channel's click misses the middle of a second of stereo.
long click_error(const std::vector<float>& second, int channel) {
  long loudest = 0;
  for (long frame = 0; frame < 48000; ++frame)
    if (second[2 * frame + channel] > second[2 * loudest + channel]) loudest = frame;
  return loudest - 24000;
}

}  // namespace

bool run_offline(int hours) {
  Engine engine;
  // New shapes would take days to fill the usual cache, and its growth would hide a leak.
  engine.physics().set_settings({.cache_megabytes = 0.1F});
  const Sound resampled = click_loop(44100);
  // The loops keep their own time, whatever the game does to the master's.
  engine.play(resampled, {.pan = -1, .category = Category::ui});
  engine.play(Sound::from_decoder([&] { return resampled.open(); }, Storage::stream, {.loop = true}),
              {.pan = 1, .category = Category::ui});
  const Sound blip = Sound::zzfx("[.1,,900,,,.05]");

  std::vector<float> second(2 * 48000);
  long warm_kilobytes = 0;
  const test::House house{4};
  engine.set_geometry(house.geometry());
  Random random{1};
  const Vec3 ears = house.point_in(4, random, 1.7F);
  engine.set_listener({.position = ears});
  BusyGame game{engine, house};
  for (int elapsed = 0; elapsed < hours * 3600; ++elapsed) {
    // For ten seconds in every ten minutes, it also does all that a game can. In the first hour it does so every
    // minute, so that the pools of reverbs and voices reach their full size.
    const int phase = elapsed % (elapsed < 3600 ? 60 : 600);
    for (int frame = 0; phase < 10 && frame < 60; ++frame) {
      game.frame();
      engine.update(1.0 / 60);
      engine.render(std::span{second}.first(2 * 800));
    }
    if (phase < 10) continue;
    if (phase == 10) game.rest();
    engine.play(blip,
                {.position = ears + Vec3{0, 0, -0.4F}, .volume = 0.1F, .caption = "A blip that comes once a second"});
    engine.impact({.position = ears + Vec3{0, -1.6F, 0}, .a = Material::wood, .speed = 1});
    engine.render_offline(second);
    if (elapsed == 3599) warm_kilobytes = peak_kilobytes();
  }

  const auto clock_error = static_cast<long>(engine.clock()) - 48000L * 3600 * hours;
  const long growth = peak_kilobytes() - warm_kilobytes;
  std::printf("%d h: memory grew %ld kB after the first hour; the clock is off by %ld frames\n", hours, growth,
              clock_error);
  std::printf("a 44.1 kHz loop is off by %ld frames in memory and %ld streamed\n", click_error(second, 0),
              click_error(second, 1));
  return growth < 256 && clock_error == 0 &&
         std::max(std::abs(click_error(second, 0)), std::abs(click_error(second, 1))) <= 1;
}

}  // namespace knell::bench
