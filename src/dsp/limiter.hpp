#pragma once

#include <span>

namespace knell::dsp {

/// Keeps a mix within ±1 with no delay and one gain for all channels. It does not touch a mix that stays under the
/// knee.
class Limiter {
 public:
  static constexpr float knee = 0.9F;

  explicit Limiter(int rate);

  /// One quantum, in place.
  void process(std::span<float* const> channels);

 private:
  int hold_frames_, held_ = 0;
  float release_;
  float gain_ = 1;
};

}  // namespace knell::dsp
