#include "steam_head.hpp"

#include <cmath>
#include <complex>
#include <numbers>
#include <string>
#include <vector>

#include "knell/data.hpp"

namespace knell::steam {
namespace {

/// At frequencies an even ratio apart.
double mid_band_power(std::span<const float> response, int rate) {
  constexpr int count = 24;
  double power = 0;
  for (int i = 0; i < count; ++i) {
    const double hz = 400 * std::pow(10, (i + 0.5) / count);
    const std::complex<double> turn = std::polar(1.0, 2 * std::numbers::pi * hz / rate);
    std::complex<double> sum = 0;
    for (const double sample : response) sum = sum * turn + sample;
    power += std::norm(sum) / count;
  }
  return power;
}

}  // namespace

Result<Head> Head::open(const std::filesystem::path& sofa, int rate) {
  Head head;
  head.audio_ = {rate, frames};
  IPLContextSettings settings{};
  settings.version = STEAMAUDIO_VERSION;
  settings.logCallback = [](IPLLogLevel, const char*) {};  // Or it prints each failure that we report.
  settings.simdLevel = IPL_SIMDLEVEL_AVX2;
  IPLContext context = nullptr;
  if (iplContextCreate(&settings, &context) != IPL_STATUS_SUCCESS) {
    return Error{"the Steam Audio library is older than the one that knell was built with"};
  }
  head.context_.reset(context);

  // By name, since the libmysofa inside it can overrun its buffers when a file in memory is cut short.
  const std::string name = to_utf8("." / sofa);
  IPLHRTFSettings ears{};
  ears.type = sofa.empty() ? IPL_HRTFTYPE_DEFAULT : IPL_HRTFTYPE_SOFA;
  ears.sofaFileName = name.c_str();
  ears.volume = 1;
  IPLHRTF hrtf = nullptr;
  if (iplHRTFCreate(context, &head.audio_, &ears, &hrtf) != IPL_STATUS_SUCCESS) {
    if (sofa.empty()) return Error{"Steam Audio has no ears of its own for " + std::to_string(rate) + " Hz"};
    return Error{to_utf8(sofa) + ": it is missing or is not a SOFA file without stored delays, as Steam Audio needs"};
  }
  head.hrtf_.reset(hrtf);
  return head;
}

Effect Head::make_effect() {
  IPLBinauralEffectSettings settings{hrtf_.get()};
  IPLBinauralEffect effect = nullptr;
  iplBinauralEffectCreate(context_.get(), &audio_, &settings, &effect);
  return Effect{effect};
}

void Head::apply(const Effect& effect, std::span<const float> samples, Vec3 direction, float spread,
                 EarBlocks& out) const {
  auto* input = const_cast<float*>(samples.data());  // Only read.
  std::array outputs{out[0].data(), out[1].data()};
  IPLAudioBuffer in{1, frames, &input}, ears{2, frames, outputs.data()};
  IPLBinauralEffectParams params{};
  params.direction = {direction.x, direction.y, direction.z};  // Its axes are knell's.
  params.interpolation = IPL_HRTFINTERPOLATION_BILINEAR;
  params.spatialBlend = 1 - spread;
  params.hrtf = hrtf_.get();
  iplBinauralEffectApply(effect.get(), &params, &in, &ears);
}

double Head::mean_power(const Effect& effect) const {
  constexpr int directions = 64;
  constexpr float golden_angle = 2.39996F;
  double power = 0;
  for (int i = 0; i < directions; ++i) {
    const float height = static_cast<float>(2 * i + 1) / directions - 1, radius = std::sqrt(1 - height * height);
    const float around = golden_angle * static_cast<float>(i);
    std::array<float, frames> click{1};
    std::array<std::vector<float>, 2> responses;
    iplBinauralEffectReset(effect.get());
    for (EarBlocks out{}; std::ssize(responses[0]) < audio_.samplingRate / 50; click[0] = 0) {
      apply(effect, click, {radius * std::cos(around), height, radius * std::sin(around)}, 0, out);
      for (std::size_t ear = 0; ear < 2; ++ear) {
        responses[ear].insert(responses[ear].end(), out[ear].begin(), out[ear].end());
      }
    }
    for (const auto& response : responses) power += mid_band_power(response, audio_.samplingRate) / directions;
  }
  return power;
}

}  // namespace knell::steam
