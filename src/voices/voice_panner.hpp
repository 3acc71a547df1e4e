#pragma once

#include <algorithm>

#include "acoustics/arrival.hpp"
#include "knell/output.hpp"
#include "mixer/routing.hpp"
#include "voices/viewpoint.hpp"

namespace knell {

/// What sounds are being placed on.
struct OutputLayout {
  OutputMode mode = OutputMode::stereo;  ///< After allowing for the host's channels.
  std::size_t ears = 0;                  ///< Which spatializer, in a headphone mode.
  bool single_channel = false;           ///< The host has only one.

  bool uses_ears() const {
    return mode == OutputMode::binaural || mode == OutputMode::hrtf || mode == OutputMode::steam ||
           mode == OutputMode::custom;
  }
  int speakers() const { return std::max(2, channels_of(mode)); }
};

/// Turns what reaches the listener into the mixer's gains and filters.
class VoicePanner {
 public:
  VoicePanner(const OutputLayout& layout, int rate, bool air, bool rooms);

  void place_spatial(const Emitter& emitter, const Arrival& arrival, const Bearing& bearing, float gain,
                     Routing& routing) const;
  /// `pan` turns the far side down and leaves the near one, so that the centre is an exact copy.
  void place_flat(const Arrival& arrival, float gain, float pan, Routing& routing) const;

  /// Sends to the speakers or ears only.
  void aim(Vec3 direction, float spread, float gain, Routing& routing) const;
  /// The pole of one low-pass that stands for several. `dullness` is the sum of their 1 / cutoff².
  float pole_of(float dullness) const;
  /// A cutoff of 22 kHz / (1 + d / 15 m) is within 0.6 dB of ISO 9613-1 out to 50 m.
  float air_dullness(float metres) const {
    const float period = (1 + metres * (1.0F / 15)) * (1.0F / 22000);
    return air_ ? period * period : 0;
  }
  const OutputLayout& layout() const { return layout_; }

 private:
  void pan_front(float side, float gain, Routing& routing) const;

  OutputLayout layout_;
  float radians_per_hz_;
  bool air_, rooms_, dulls_behind_;
};

}  // namespace knell
