#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#include "endurance/runs.hpp"
#include "knell/engine.hpp"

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
  const Sound resampled = click_loop(44100);
  engine.play(resampled, {.pan = -1});
  engine.play(Sound::from_decoder([&] { return resampled.open(); }, Storage::stream, {.loop = true}), {.pan = 1});
  const Sound blip = Sound::zzfx("[.1,,900,,,.05]");

  std::vector<float> second(2 * 48000);
  long warm_kilobytes = 0;
  for (int elapsed = 0; elapsed < hours * 3600; ++elapsed) {
    engine.play(blip, {.position = Vec3{1, 0, -3}, .caption = "A blip that comes once a second"});
    engine.impact({.position = {-2, 0, -9}, .a = Material::wood, .speed = 1});
    engine.render_offline(second);
    if (elapsed == 600) warm_kilobytes = peak_kilobytes();
  }

  const auto clock_error = static_cast<long>(engine.clock()) - 48000L * 3600 * hours;
  const long growth = peak_kilobytes() - warm_kilobytes;
  std::printf("%d h: memory grew %ld kB after the first ten minutes; the clock is off by %ld frames\n", hours, growth,
              clock_error);
  std::printf("a 44.1 kHz loop is off by %ld frames in memory and %ld streamed\n", click_error(second, 0),
              click_error(second, 1));
  return growth < 256 && clock_error == 0 &&
         std::max(std::abs(click_error(second, 0)), std::abs(click_error(second, 1))) <= 1;
}

}  // namespace knell::bench
