#pragma once

#include <array>
#include <cmath>
#include <span>

#include "dsp/compressor.hpp"
#include "dsp/delay_line.hpp"
#include "dsp/two_pole.hpp"
#include "mixer/bus_plan.hpp"
#include "mixer/quantum.hpp"

namespace knell {

/// A number of the mix on its way to the plan's. It goes evenly from update to update, with the corners rounded.
class MixGlide {
 public:
  MixGlide() = default;
  explicit MixGlide(float value) : even_(value), value_(value) {}

  /// Over one quantum. With `jump`, which is for when nothing is sounding, it is there at once.
  dsp::Slope next(float wanted, bool jump, const Quantum& quantum) {
    if (jump || std::abs(value_ - wanted) <= 1e-6F * (1 + std::abs(wanted))) {
      even_ = value_ = wanted;
      return {wanted, wanted};
    }
    dsp::approach(even_, wanted, quantum.share);
    return dsp::approach(value_, even_, dsp::share_per_quantum(0.01F, quantum.rate));
  }

 private:
  float even_ = 0, value_ = 0;
};

/// A bus's echoes. It is large, so the game thread makes one only for a bus that needs it.
class DelayEffect {
 public:
  explicit DelayEffect(int rate);

  /// One quantum, in place. While `paused` its echoes wait.
  void process(std::span<float* const> channels, const DelayPlan& plan, bool paused, bool jump, Quantum& quantum);

 private:
  struct Channel {
    dsp::DelayLine line;
    dsp::MovingTap tap;
  };

  std::array<Channel, outlet::speakers> channels_;
  MixGlide wet_, feedback_;
  Gate gate_;
  bool started_ = false;
};

/// A bus's filters, drive, compressor, delay and the game's effects. It sleeps while it has nothing to ring with.
class BusChain {
 public:
  BusChain() { faded_low_pass_octaves_.jump(Fade::steady(0), 0); }

  /// Processes the speakers of `quantum.planes`, of which the host has `speakers`.
  void process(const ChainPlan& plan, bool paused, int speakers, Quantum& quantum);
  /// In place of that, for a bus that has never had a chain. If it is sounding, a first chain will glide in.
  void bypass(bool sounding) { awake_for_ = sounding ? 1 : 0; }

 private:
  using Channels = std::span<float* const>;

  class Filter {
   public:
    void process(Channels channels, const dsp::TwoPoleShape& from, const dsp::TwoPoleShape& to, std::size_t hold);

   private:
    std::array<dsp::TwoPoleSweep::State, outlet::speakers> states_{};
    std::size_t running_ = 0;  // Channels whose states are in use.
  };
  struct Band {
    std::array<MixGlide, 5> glides{MixGlide{1}, MixGlide{1}, MixGlide{1}};  // As a flat `TwoPoleShape`.
    dsp::TwoPoleShape now{};
    Filter filter;
  };

  static void filter_band(Channels channels, Band& band, const dsp::TwoPoleShape& wanted, bool jump,
                          const Quantum& quantum);
  void saturate(Channels channels, dsp::Slope drive);

  int awake_for_ = 0;  // Quanta.
  MixGlide high_pass_octaves_, low_pass_octaves_, drive_;
  FadeFollower faded_low_pass_octaves_;
  Filter high_pass_, low_pass_;
  std::array<Band, max_eq_bands> bands_;
  std::array<float, outlet::speakers> last_samples_{};  // Into the drive.
  dsp::Compressor compressor_;
};

}  // namespace knell
