#include "sound/clip.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/fold.hpp"
#include "dsp/mix.hpp"
#include "dsp/resample_kernels.hpp"

namespace knell {

void split_for_playing(std::span<const float> interleaved, int channels, std::uint32_t speakers, float* left,
                       float* right) {
  const std::size_t frames = interleaved.size() / channels;
  if (channels == 1) {
    std::copy_n(interleaved.data(), frames, left);
    return;
  }
  // The vector loop overruns, so it leaves the last frames to the general one.
  const std::size_t quick = channels == 2 ? frames - frames % dsp::overrun : 0;
  dsp::split_even_and_odd(interleaved.data(), left, right, quick);
  std::fill(left + quick, left + frames, 0.0F);
  std::fill(right + quick, right + frames, 0.0F);
  for (int channel = 0; channel < channels; ++channel) {
    const dsp::StereoGains gains = dsp::stereo_fold(channel, channels, speakers);
    for (std::size_t i = quick; i < frames; ++i) {
      left[i] += gains.left * interleaved[i * channels + channel];
      right[i] += gains.right * interleaved[i * channels + channel];
    }
  }
}

Clip::Clip(Samples samples, std::uint32_t speakers) : channels_(samples.channels), frames_(samples.frames()) {
  dsp::sanitize(samples.interleaved);
  if (channels_ == 1) {
    planes_ = std::move(samples.interleaved);
  } else {
    const int own_planes = channels_ > 2 ? channels_ : 0;
    const auto frames = static_cast<std::size_t>(frames_);
    planes_.resize((own_planes + 2) * frames);
    for (int channel = 0; channel < own_planes; ++channel)
      for (std::size_t i = 0; i < frames; ++i)
        planes_[channel * frames + i] = samples.interleaved[i * channels_ + channel];
    float* left = planes_.data() + own_planes * frames_;
    split_for_playing(samples.interleaved, channels_, speakers, left, left + frames_);
  }
  measure_levels();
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

void Clip::measure_levels() {
  stretches_.resize(static_cast<std::size_t>((frames_ + stretch_frames - 1) / stretch_frames));
  float onward = 0;
  for (std::size_t i = stretches_.size(); i-- > 0;) {
    const std::int64_t first = static_cast<std::int64_t>(i) * stretch_frames;
    const auto count = static_cast<std::size_t>(std::min(stretch_frames, frames_ - first));
    float energy = 0;
    for (int channel = 0; channel < played_channels(); ++channel)
      energy += dsp::measure({played(channel) + first, count}).energy;
    const float here = std::sqrt(energy / static_cast<float>(count * played_channels()));
    onward = std::max(onward, here);
    stretches_[i] = {here, onward};
  }
}

}  // namespace knell
