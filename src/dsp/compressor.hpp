#pragma once

#include <optional>
#include <span>

namespace knell::dsp {

/// A feed-forward compressor that follows the RMS level of its loudest channel, with one gain for all of them.
class Compressor {
 public:
  struct Settings {
    float threshold_db = 0, ratio = 1;
    float attack = 0, release = 0;  ///< Time constants in seconds.
    float makeup_db = 0;
  };

  /// Forgets the level, and takes up settings with no glide. For when nothing is sounding.
  void jump(const std::optional<Settings>& settings);
  /// One quantum, in place. With no settings it glides back to a gain of exactly 1.
  void process(std::span<float* const> channels, const std::optional<Settings>& settings, int rate);

 private:
  Settings now_;
  float squeeze_ = 0;  // The share of each decibel over the threshold that it takes away.
  float power_ = 0, gain_ = 1;
};

}  // namespace knell::dsp
