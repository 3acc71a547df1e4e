#pragma once

#include <cstdint>

namespace knell::dsp {

struct StereoGains {
  float left = 0, right = 0;
};

inline constexpr int known_speakers = 18;
/// The bit of a WAV channel mask that one of `channels` stands for. A mask that names too few means the usual layout.
int speaker_of(int channel, int channels, std::uint32_t speakers);

/// How one of `channels` goes into stereo, after ITU-R BS.775: centre and surrounds at -3 dB, no LFE.
StereoGains stereo_fold(int channel, int channels, std::uint32_t speakers = 0);

/// How much of one channel goes into another when the count changes.
float conversion_gain(int from, int from_channels, int to, int to_channels);

}  // namespace knell::dsp
