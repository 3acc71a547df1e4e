#include <ebur128.h>

#include <string>
#include <vector>

#include "job.hpp"
#include "knell/engine.hpp"
#include "knell/loudness.hpp"
#include "knell/mix.hpp"
#include "knell/random.hpp"

namespace knell::bench {
namespace {

std::vector<float> stereo_noise(const Input& input, int seconds) {
  Random random{input.seed};
  std::vector<float> samples(std::size_t{96000} * seconds);
  for (float& sample : samples) sample = random.uniform(-0.1F, 0.1F);
  return samples;
}

/// A second of one stereo sound on each of some buses, under a ceiling.
Way through_buses(const BusSettings& settings) {
  return [settings](const Input& input) {
    Engine engine;
    const Sound noise = Sound::from_samples({2, 48000, stereo_noise(input, 1)}, {.loop = true});
    Mix mix{.ceiling_db = -1};
    for (int i = 0; i < input.size; ++i) mix.categories.push_back({Category{"effects/" + std::to_string(i)}, settings});
    require(engine.set_mix(mix));
    for (const Mix::Entry& entry : mix.categories) engine.play(noise, {.category = entry.category});
    std::vector<float> second(96000);
    engine.render_offline(second);
    return Cost{cpu_seconds([&] { engine.render_offline(second); })};
  };
}

Cost meter_noise(const Input& input) {
  const std::vector<float> samples = stereo_noise(input, input.size);
  return {cpu_seconds([&] {
    LoudnessMeter meter{48000};
    meter.write(samples, 2);
    require(meter.read().lufs < 0, "no loudness");
  })};
}

Cost meter_noise_in_libebur128(const Input& input) {
  const std::vector<float> samples = stereo_noise(input, input.size);
  return {cpu_seconds([&] {
    ebur128_state* state = ebur128_init(2, 48000, EBUR128_MODE_I | EBUR128_MODE_S | EBUR128_MODE_TRUE_PEAK);
    ebur128_add_frames_float(state, samples.data(), samples.size() / 2);
    double lufs = 0;
    ebur128_loudness_global(state, &lufs);
    ebur128_destroy(&state);
    require(lufs < 0, "no loudness");
  })};
}

}  // namespace

std::vector<Job> mix_jobs() {
  const BusSettings full{.high_pass = 100,
                         .low_pass = 5000,
                         .drive = 2,
                         .eq = {{.gain_db = 3}},
                         .compressor = BusCompressor{},
                         .delay = BusDelay{}};
  return {{.name = "a second through filters, EQ, drive, compressor and delay; buses",
           .sizes = {1, 5, 50},
           .cpp = through_buses(full),
           .peer_name = "with none",
           .peer = through_buses({})},
          {.name = "measure loudness and true peak; seconds",
           .sizes = {1, 12, 120},
           .cpp = meter_noise,
           .peer_name = "libebur128",
           .peer = meter_noise_in_libebur128}};
}

}  // namespace knell::bench
