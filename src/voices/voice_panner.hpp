#pragma once

#include <algorithm>

#include "acoustics/arrival.hpp"
#include "dsp/shelf.hpp"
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
  VoicePanner(const OutputLayout& layout, int rate, bool air);

  void place_spatial(const Emitter& emitter, const Arrival& arrival, const Bearing& bearing, float gain,
                     Routing& routing) const;
  /// `pan` turns the far side down and leaves the near one, so that the centre is an exact copy.
  void place_flat(const Arrival& arrival, float gain, float pan, Routing& routing) const;
  /// `direction` is the tap's, in its listener's frame.
  void place_echo(const EchoTap& tap, Vec3 direction, Routing& routing) const;

  /// Sends to the speakers or ears only.
  void aim(const Vec3& direction, float spread, float gain, Routing& routing) const;
  const OutputLayout& layout() const { return layout_; }
  const dsp::ShelfFitter& shelves() const { return shelves_; }

 private:
  void pan_front(float side, float gain, Routing& routing) const;
  /// Sets the filters for `bands`, so much air and a further low-pass. Returns the gain that goes with them.
  float filter(const Bands& bands, float metres_of_air, float dullness, Routing& routing) const;
  float filter_far(Bands bands, float metres_beyond, float dullness, Routing& routing) const;

  OutputLayout layout_;
  dsp::ShelfFitter shelves_;
  float rate_, treble_pole_;
  bool air_, dulls_behind_;
};

}  // namespace knell
