#include "dsp/fold.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "knell/output.hpp"

namespace knell {

int dsp::speaker_of(int channel, int channels, std::uint32_t speakers) {
  constexpr std::array<std::uint32_t, 8> usual_speakers{0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
  speakers &= (1U << known_speakers) - 1;
  if (channels <= 2 || std::popcount(speakers) < channels) speakers = usual_speakers[channels - 1];
  for (int i = 0; i < channel; ++i) speakers &= speakers - 1;
  return std::countr_zero(speakers);
}

dsp::StereoGains dsp::stereo_fold(int channel, int channels, std::uint32_t speakers) {
  constexpr float half_power = 0.70710678F;
  constexpr StereoGains l{1, 0}, r{0, 1}, c{half_power, half_power}, lfe{}, ls{half_power, 0}, rs{0, half_power},
      cs{0.5F, 0.5F};
  // By the mask's bits: the front, the back, beside the centre, behind, the sides, and seven overhead.
  constexpr std::array by_speaker{l, r, c, lfe, ls, rs, l, r, cs, ls, rs, cs, ls, cs, rs, ls, cs, rs};
  static_assert(by_speaker.size() == known_speakers);
  return channels == 1 ? StereoGains{1, 1} : by_speaker[speaker_of(channel, channels, speakers)];
}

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
