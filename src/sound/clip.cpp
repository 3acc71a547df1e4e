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

Clip::Clip(Samples samples) : channels_(samples.channels), plane_frames_(samples.frames()) {
  dsp::sanitize(samples.interleaved);
  if (channels_ == 1) {
    planes_ = std::move(samples.interleaved);
    frames_ = plane_frames_;
  } else {
    make_planes();
    append(samples.interleaved, 0);
  }
  measure_levels();
}

Result<Clip> Clip::decode(Decoder& decoder, std::int64_t frames) {
  constexpr std::int64_t block_frames = 4096;
  const AudioFormat format = decoder.format();
  Clip clip;
  clip.channels_ = format.channels;
  clip.plane_frames_ = frames;
  clip.make_planes();
  std::vector<float> block(static_cast<std::size_t>(std::min(block_frames, frames) * format.channels));
  for (bool has_more = frames > 0; has_more;) {
    const auto wanted = static_cast<std::size_t>(std::min(block_frames, frames - clip.frames_));
    const Result<std::size_t> count = decoder.read(std::span{block}.first(wanted * format.channels));
    if (!count) return count.error();
    const auto samples = std::span{block}.first(std::min(*count, wanted) * format.channels);
    dsp::sanitize(samples);
    clip.append(samples, format.speakers);
    has_more = *count == wanted && clip.frames_ < frames;
  }
  clip.measure_levels();
  return clip;
}

void Clip::make_planes() {
  planes_.resize(static_cast<std::size_t>((own_planes() + played_channels()) * plane_frames_));
}

void Clip::append(std::span<const float> interleaved, std::uint32_t speakers) {
  const std::size_t count = interleaved.size() / channels_;
  const auto end_of = [this](int index) { return planes_.data() + index * plane_frames_ + frames_; };
  for (int channel = 0; channel < own_planes(); ++channel)
    for (std::size_t i = 0; i < count; ++i) end_of(channel)[i] = interleaved[i * channels_ + channel];
  split_for_playing(interleaved, channels_, speakers, end_of(own_planes()),
                    end_of(own_planes() + played_channels() - 1));
  frames_ += static_cast<std::int64_t>(count);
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
