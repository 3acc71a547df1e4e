#pragma once

#include <cstdint>

namespace knell::dsp {

struct StereoGains {
  float left = 0, right = 0;
};

/// How one of `channels` goes into stereo, after ITU-R BS.775: centre and surrounds at -3 dB, no LFE. `speakers` is a
/// WAV channel mask. One that names too few stands for the usual layout.
StereoGains stereo_fold(int channel, int channels, std::uint32_t speakers = 0);

/// How much of one channel goes into another when the count changes.
float conversion_gain(int from, int from_channels, int to, int to_channels);

}  // namespace knell::dsp
