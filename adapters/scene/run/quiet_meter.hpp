#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>

#include "knell/output.hpp"

namespace knell::scene_run {

/// Counts how long the mix has been below -90 dB.
class QuietMeter final : public OutputTap {
 public:
  void write(std::span<const float> interleaved, int channels, bool /*may_wait*/) override {
    constexpr float threshold = 3.1622e-5F;
    const auto loud = std::find_if(interleaved.rbegin(), interleaved.rend(),
                                   [](float sample) { return std::abs(sample) >= threshold; });
    const std::int64_t quiet = (loud - interleaved.rbegin()) / channels;
    frames_ = quiet + (loud == interleaved.rend() ? frames_.load() : 0);
  }

  std::int64_t quiet_frames() const { return frames_; }

 private:
  std::atomic<std::int64_t> frames_{0};
};

}  // namespace knell::scene_run
