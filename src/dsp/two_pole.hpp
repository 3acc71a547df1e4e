#pragma once

#include <array>
#include <span>

#include "dsp/mix.hpp"

namespace knell::dsp {

/// A two-pole filter, as a blend of a state-variable filter's outputs. Frequencies are shares of the rate, below 0.5.
struct TwoPoleShape {
  float warped = 1;   ///< tan(π · frequency).
  float damping = 1;  ///< 1 / Q.
  float input = 1, band = 0, low = 0;

  /// Butterworth. `wet` blends from the input (0) to the filtered signal (1).
  static TwoPoleShape low_pass(float cutoff, float wet = 1);
  static TwoPoleShape high_pass(float cutoff, float wet = 1);
  static TwoPoleShape bell(float centre, float gain_db, float q);
  static TwoPoleShape low_shelf(float middle, float gain_db, float q);
  static TwoPoleShape high_shelf(float middle, float gain_db, float q);

  /// True if it changes nothing.
  bool is_flat() const { return input == 1 && band == 0 && low == 0; }
};

/// One quantum of a two-pole filter whose shape moves. It is a trapezoidal state-variable filter (Simper, 2013), which
/// stays stable however fast that is.
class TwoPoleSweep {
 public:
  struct State {
    float band = 0, low = 0;
  };

  /// It stays at `from` for the first `hold` frames.
  TwoPoleSweep(const TwoPoleShape& from, const TwoPoleShape& to, std::size_t hold = 0);

  void process(float* samples, State& state) const { process({&samples, 1}, {&state, 1}); }
  /// Quicker than one at a time, since the channels' steps overlap in the processor.
  void process(std::span<float* const> channels, std::span<State> states) const;

 private:
  template <std::size_t Count>
  void run(float* const* channels, State* states) const;

  // For each frame.
  std::array<float, quantum> warped_, norm_, input_, band_, low_;
};

}  // namespace knell::dsp
