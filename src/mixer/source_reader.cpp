#include "mixer/source_reader.hpp"

#include <algorithm>

#include "dsp/resample_kernels.hpp"

namespace knell {
namespace {

void gather_clip(const float* samples, const Timeline& timeline, std::int64_t frame, std::span<float> out) {
  while (!out.empty()) {
    const std::int64_t at = timeline.in_sound(frame);
    const bool inside = at >= 0 && at < timeline.stop();
    const auto wanted = static_cast<std::int64_t>(out.size());
    const std::int64_t run = std::min(wanted, at < 0 ? -at : (inside ? timeline.stop() - at : wanted));
    if (inside)
      std::copy_n(samples + at, run, out.begin());
    else
      std::fill_n(out.begin(), run, 0.0F);
    frame += run;
    out = out.subspan(static_cast<std::size_t>(run));
  }
}

}  // namespace

const float* read_source(const TrackStart& source, int channel, dsp::Resampler::Span span, Quantum& quantum) {
  if (channel == both_channels) {
    const float* left = read_source(source, 0, span, quantum);
    const float* right = read_source(source, 1, span, quantum);
    constexpr std::array half{0.5F};
    float* mean = quantum.gathered[both_channels].data();
    dsp::symmetric_filter(0, left, half, left, right, mean, span.count);
    return mean;
  }
  if (const float* in_place = find_in_source(source, channel, span)) return in_place;
  const std::span out{quantum.gathered[channel].data(), span.count};
  if (source.ring == nullptr)
    gather_clip(source.clip[channel].data(), source.timeline, span.first, out);
  else
    source.ring->read(channel, span.first, out);
  return out.data();
}

}  // namespace knell
