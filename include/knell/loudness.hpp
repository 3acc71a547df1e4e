#pragma once

#include <limits>
#include <memory>
#include <span>

#include "knell/output.hpp"

namespace knell {

/// Loudness by ITU-R BS.1770. Each figure is minus infinity until there is sound enough to measure.
struct Loudness {
  static constexpr float silent = -std::numeric_limits<float>::infinity();

  float lufs = silent;             ///< Integrated: of everything so far, with the quiet parts gated out.
  float momentary_lufs = silent;   ///< Of the last 0.4 s.
  float short_term_lufs = silent;  ///< Of the last 3 s.
  float true_peak_db = silent;     ///< The highest so far, between samples too.
};

/// Measures the master once it is given to `Engine::add_tap()`, or whatever is written to it.
class LoudnessMeter final : public OutputTap {
 public:
  explicit LoudnessMeter(int rate);
  ~LoudnessMeter() override;

  /// 1 to 8 channels. It never locks, allocates or waits.
  void write(std::span<const float> interleaved, int channels, bool may_wait = false) override;
  /// Any thread.
  Loudness read() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace knell
