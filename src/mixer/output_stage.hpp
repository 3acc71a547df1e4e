#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "dsp/compressor.hpp"
#include "dsp/limiter.hpp"
#include "dsp/mix.hpp"
#include "mixer/planes.hpp"

namespace knell {

/// Fits the master's planes to the host's channels, keeps them within ±1, and hands them out in blocks of any size.
class OutputStage {
 public:
  explicit OutputStage(int rate) : compressor_(rate), limiter_(rate) {}

  /// Takes the next quantum. The last must have been handed out.
  void take(const Planes& master, dsp::Slope gain, int channels, bool narrow_range);
  bool is_empty() const { return handed_out_ == dsp::quantum; }
  /// Fills as much of `interleaved` as it can, and returns the frames.
  std::size_t hand_out(std::span<float> interleaved, int channels);

 private:
  dsp::Compressor compressor_;
  dsp::Limiter limiter_;
  std::array<dsp::Block, outlet::speakers> channels_;
  int filled_channels_ = 0;
  std::size_t handed_out_ = dsp::quantum;
};

}  // namespace knell
