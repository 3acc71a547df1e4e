#include "mixer/output_stage.hpp"

#include <hwy/base.h>

#include <algorithm>

#include "dsp/fold.hpp"

namespace knell {

void OutputStage::take(const Planes& master, dsp::Slope gain, int channels, bool narrow_range,
                       std::optional<float> ceiling) {
  dsp::Limiter::Frames& frames = limiter_.back();
  frames.count = channels;
  std::array<float*, outlet::speakers> out{};
  for (int i = 0; i < channels; ++i) {
    frames.channels[i].clear();
    out[i] = frames.channels[i].data();
  }
  // Sounds are placed for the host's channels, so more than a copy is needed only for mono or just after they change.
  for_each_outlet(master.used(), [&](std::size_t plane) {
    for (int to = 0; to < channels; ++to) {
      const float share = dsp::conversion_gain(static_cast<int>(plane), outlet::speakers, to, channels);
      if (share != 0) dsp::mix(master.find(plane), dsp::Route{out[to], gain * dsp::Slope{share, share}});
    }
  });

  const auto used = std::span{out}.first(channels);
  for (float* channel : used) dsp::sanitize({channel, dsp::quantum});
  constexpr dsp::Compressor::Settings narrowing{
      .threshold_db = -30, .ratio = 3, .attack = 0.005F, .release = 0.25F, .makeup_db = 6};
  compressor_.process(used, narrow_range ? std::optional{narrowing} : std::nullopt, rate_);
  limiter_.push(ceiling);
}

std::size_t OutputStage::hand_out(std::span<float> interleaved, int channels) {
  if (handed_out_ == dsp::quantum) {
    finished_ = &limiter_.pop();
    handed_out_ = 0;
  }
  const std::size_t frames = std::min(interleaved.size() / channels, dsp::quantum - handed_out_);
  for (int channel = 0; channel < channels; ++channel) {
    const float* from = (channel < finished_->count ? finished_->channels[channel] : dsp::silence).data() + handed_out_;
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < frames; ++i) interleaved[i * channels + channel] = from[i];
  }
  handed_out_ += frames;
  return frames;
}

}  // namespace knell
