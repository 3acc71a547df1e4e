#include "mixer/strip_batch.hpp"

namespace knell {

void StripBatch::read_pages() {
  if (oversampled_count_ > 0) dsp::interpolate_oversampled({oversampled_.data(), oversampled_count_});
  oversampled_count_ = 0;
}

HWY_NOINLINE void StripBatch::mix(Planes& planes) {
  if (sound_count_ == 0) return;
  read_pages();
  if (interpolation_count_ > 0) dsp::interpolate_quanta({interpolations_.data(), interpolation_count_});
  dsp::mix_strips({strips_.data(), strip_count_});
  panned_mix_.add({panned_.data(), panned_count_}, planes[0], planes[1]);
  for (EarFeed& feed : std::span{feeds_.data(), feed_count_}) {
    if (feed.gain.from != 1 || feed.gain.to != 1) {
      dsp::scale(feed.block.samples.data(), feed.gain, for_ears_.data());
      feed.block.samples = {for_ears_.data(), dsp::quantum};
    }
    feed.ears->add(feed.block, feed.bus);
  }
  interpolation_count_ = sound_count_ = strip_count_ = panned_count_ = route_count_ = feed_count_ = 0;
}

void StripBatch::finish(Planes& planes) {
  mix(planes);
  panned_mix_.finish(planes[0], planes[1]);
}

}  // namespace knell
