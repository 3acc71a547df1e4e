#include "dsp/fold.hpp"

#include <algorithm>

#include "knell/output.hpp"

namespace knell {

float dsp::conversion_gain(int from, int from_channels, int to, int to_channels) {
  const StereoGains fold = stereo_fold(from, from_channels);
  if (to_channels == 1) return (fold.left + fold.right) / 2;
  const bool both_surround = from_channels >= 6 && to_channels >= 6;
  if (from_channels == to_channels || (both_surround && from < 6)) return from == to ? 1 : 0;
  if (both_surround) return from - 2 == to ? 1 : 0;  // 7.1's sides join 5.1's surrounds.
  return to == 0 ? fold.left : (to == 1 ? fold.right : 0);
}

void convert_channels(std::span<const float> in, int in_channels, std::span<float> out, int out_channels) {
  const std::size_t frames = std::min(in.size() / in_channels, out.size() / out_channels);
  std::fill_n(out.begin(), frames * out_channels, 0.0F);
  for (int from = 0; from < in_channels; ++from) {
    for (int to = 0; to < out_channels; ++to) {
      const float gain = dsp::conversion_gain(from, in_channels, to, out_channels);
      if (gain == 0) continue;
      for (std::size_t i = 0; i < frames; ++i) out[i * out_channels + to] += gain * in[i * in_channels + from];
    }
  }
}

}  // namespace knell
