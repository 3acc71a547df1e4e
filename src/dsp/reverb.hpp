#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "dsp/block.hpp"
#include "dsp/dc.hpp"
#include "dsp/delay_line.hpp"
#include "dsp/reverb_kernels.hpp"
#include "dsp/reverb_tuning.hpp"

namespace knell::dsp {

/// A feedback delay network (Jot and Chaigne, 1991): sixteen lines, each with its own loss filter, mixed by a
/// Hadamard matrix. Its outputs are rows of that matrix, so they are alike in level but uncorrelated.
class Reverb {
 public:
  struct Settings {
    ReverbTuning tuning{};
    ShelfFitter::Fit input{};   ///< Sets each band's energy.
    std::size_t pre_delay = 0;  ///< Frames until the tail begins.
  };

  explicit Reverb(int rate);

  /// One quantum, moving `share` of the way to `target`. A null input is silence. Returns false, and leaves the outputs
  /// alone, while there is nothing to hear.
  bool process(const float* input, const Settings& target, float share);
  /// Forgets all that it holds.
  void clear();
  const float* output(std::size_t index) const { return rows_[reverb_outputs[index]].data(); }

 private:
  void glide(const ReverbTuning& target, float share);
  void prepare_input(const float* input, const Settings& target, float share);
  void diffuse_input(const float* delayed);

  int rate_;
  std::array<std::size_t, reverb_lines> lengths_;
  std::array<DelayLine, reverb_lines> lines_;
  ShelfStates shelf_states_{};
  std::array<std::vector<float>, reverb_diffusers> diffusers_;  // Each one's delay, and room to slide along.
  std::size_t diffusers_at_ = 0;
  DelayLine pre_delay_;
  MovingTap pre_delay_tap_{MovingTap::Fade::by_power};
  ReverbTuning tuning_;
  ShelfFitter::Fit input_filter_{};
  float input_state_ = 0;
  DcBlocker dc_blocker_;
  int quanta_to_sleep_, awake_for_ = 0;
  Block input_;
  std::array<Block, reverb_lines> rows_;
};

}  // namespace knell::dsp
