#pragma once

#include <array>

namespace knell::dsp {

struct StereoGains {
  float left = 0, right = 0;
};

/// How one of `channels` in WAV order goes into stereo, after ITU-R BS.775: centre and surrounds at -3 dB, no LFE.
constexpr StereoGains stereo_fold(int channel, int channels) {
  constexpr float half_power = 0.70710678F;
  constexpr StereoGains l{1, 0}, r{0, 1}, c{half_power, half_power}, lfe{}, ls{half_power, 0}, rs{0, half_power};
  constexpr std::array<std::array<StereoGains, 8>, 8> layouts{{{{{1, 1}}},
                                                               {l, r},
                                                               {l, r, c},
                                                               {l, r, ls, rs},
                                                               {l, r, c, ls, rs},
                                                               {l, r, c, lfe, ls, rs},
                                                               {l, r, c, lfe, {0.5F, 0.5F}, ls, rs},
                                                               {l, r, c, lfe, ls, rs, ls, rs}}};
  return layouts[channels - 1][channel];
}

/// How much of one channel goes into another when the count changes.
float conversion_gain(int from, int from_channels, int to, int to_channels);

}  // namespace knell::dsp
