#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "dsp/compressor.hpp"
#include "dsp/limiter.hpp"
#include "dsp/mix.hpp"
#include "mixer/planes.hpp"

namespace knell {

/// Fits the master's planes to the host's channels, limits them, and hands them out in blocks of any size.
class OutputStage {
 public:
  explicit OutputStage(int rate) : rate_(rate), limiter_(rate) {}

  /// True if it must `take()` a quantum before it can hand out more.
  bool is_hungry() const { return handed_out_ == dsp::quantum && limiter_.is_hungry(); }
  /// `ceiling` is the highest true peak, as a gain.
  void take(const Planes& master, dsp::Slope gain, int channels, bool narrow_range, std::optional<float> ceiling);
  /// Fills as much of `interleaved` as it can, and returns the frames.
  std::size_t hand_out(std::span<float> interleaved, int channels);

 private:
  int rate_;
  dsp::Compressor compressor_;
  dsp::Limiter limiter_;
  const dsp::Limiter::Frames* finished_ = nullptr;
  std::size_t handed_out_ = dsp::quantum;
};

}  // namespace knell
