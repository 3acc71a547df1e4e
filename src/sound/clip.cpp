#include "sound/clip.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "dsp/dc.hpp"
#include "dsp/mix.hpp"
#include "dsp/resample_kernels.hpp"

namespace knell {

void deinterleave(std::span<const float> interleaved, int channels, float* planes, std::size_t stride) {
  const std::size_t frames = interleaved.size() / channels;
  if (channels == 1) {
    std::copy_n(interleaved.data(), frames, planes);
    return;
  }
  // The vector loop overruns, so it leaves the last frames to the general one.
  const std::size_t quick = channels == 2 ? frames - frames % dsp::overrun : 0;
  dsp::split_even_and_odd(interleaved.data(), planes, planes + stride, quick);
  for (int channel = 0; channel < channels; ++channel)
    for (std::size_t i = quick; i < frames; ++i) planes[channel * stride + i] = interleaved[i * channels + channel];
}

Clip::Clip(Samples samples) : channels_(samples.channels), plane_frames_(samples.frames()) {
  dsp::sanitize(samples.interleaved);
  if (channels_ == 1) {
    planes_ = std::move(samples.interleaved);
    frames_ = plane_frames_;
  } else {
    planes_.resize(samples.interleaved.size());
    append(samples.interleaved);
  }
  measure();
}

Result<Clip> Clip::decode(Decoder& decoder, std::int64_t frames) {
  constexpr std::int64_t block_frames = 4096;
  Clip clip;
  clip.channels_ = decoder.format().channels;
  clip.plane_frames_ = frames;
  clip.planes_.resize(static_cast<std::size_t>(frames * clip.channels_));
  std::vector<float> block(static_cast<std::size_t>(std::min(block_frames, frames) * clip.channels_));
  for (bool has_more = frames > 0; has_more;) {
    const auto wanted = static_cast<std::size_t>(std::min(block_frames, frames - clip.frames_));
    const Result<std::size_t> count = decoder.read(std::span{block}.first(wanted * clip.channels_));
    if (!count) return count.error();
    const auto samples = std::span{block}.first(std::min(*count, wanted) * clip.channels_);
    dsp::sanitize(samples);
    clip.append(samples);
    has_more = *count == wanted && clip.frames_ < frames;
  }
  clip.measure();
  return clip;
}

void Clip::append(std::span<const float> interleaved) {
  deinterleave(interleaved, channels_, planes_.data() + frames_, static_cast<std::size_t>(plane_frames_));
  frames_ += std::ssize(interleaved) / channels_;
}

void Clip::read(std::int64_t first, std::span<float> interleaved) const {
  const std::size_t count = interleaved.size() / channels_;
  if (channels_ == 1) {
    std::copy_n(plane(0) + first, count, interleaved.data());
    return;
  }
  for (int channel = 0; channel < channels_; ++channel) {
    const float* from = plane(channel) + first;
    for (std::size_t i = 0; i < count; ++i) interleaved[i * channels_ + channel] = from[i];
  }
}

void Clip::unroll(int channel, const Timeline& timeline, std::int64_t first, std::span<float> out) const {
  using Kind = Timeline::Run::Kind;
  while (!out.empty()) {
    const Timeline::Run run = timeline.run_at(first);
    const std::int64_t count = std::min<std::int64_t>(run.count, std::ssize(out));
    timeline.copy(run, run.kind == Kind::silent ? nullptr : plane(channel) + run.at,
                  run.kind == Kind::seam ? plane(channel) + timeline.fading_in(run) : nullptr,
                  out.first(static_cast<std::size_t>(count)));
    first += count;
    out = out.subspan(static_cast<std::size_t>(count));
  }
}

void Clip::measure() {
  // Noise has a mean of about 1 % of its RMS over this many stretches.
  constexpr std::size_t dc_stretches = 4;
  constexpr double audible_dc = 0.02;
  stretches_.resize(static_cast<std::size_t>((frames_ + stretch_frames - 1) / stretch_frames));
  float onward = 0;
  double all_energy = 0, dc_energy = 0;
  std::array<double, max_sound_channels> sums{};
  for (std::size_t i = stretches_.size(); i-- > 0;) {
    const std::int64_t first = static_cast<std::int64_t>(i) * stretch_frames;
    const auto count = static_cast<std::size_t>(std::min(stretch_frames, frames_ - first));
    float energy = 0;
    for (int channel = 0; channel < channels_; ++channel) {
      energy += dsp::measure({plane(channel) + first, count}).energy;
      sums[channel] += dsp::sum({plane(channel) + first, count});
      if (i % dc_stretches != 0) continue;
      dc_energy += sums[channel] * sums[channel] / (dc_stretches * stretch_frames);
      sums[channel] = 0;
    }
    all_energy += energy;
    // As loud as a mono sound that gives two speakers the same power.
    const float here = std::sqrt(energy / static_cast<float>(count * std::min(channels_, 2)));
    onward = std::max(onward, here);
    stretches_[i] = {here, onward};
  }
  has_dc_ = dc_energy > audible_dc * audible_dc * all_energy;
}

}  // namespace knell
