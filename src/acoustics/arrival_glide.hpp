#pragma once

#include <array>
#include <span>

#include "acoustics/arrival.hpp"
#include "acoustics/finding.hpp"

namespace knell::acoustics {

/// Turns a sound's findings, which come in steps, into an arrival that moves smoothly. All that glides is relative to
/// the straight line, so a moving sound does not lag. A `share` is how far to go: 1 is all the way.
class ArrivalGlide {
 public:
  /// `finding` has its directions in the world.
  void advance(Vec3 listener, const AcousticSource& source, const Finding& finding, float share, Arrival& arrival);
  /// `reverb` is -1 for none.
  void advance_sends(int reverb, float send, float share, const RoomMix& mix, Arrival& arrival);
  bool comes_round() const { return first_[round] > 0.5F; }
  std::span<const ReverbSend> sends() const { return sends_; }

 private:
  /// Rows of eight glide as whole vectors.
  using Row = std::array<float, 8>;
  static constexpr std::size_t round = band_count;

  Row first_{1, 1, 1, 1, 1, 1, 1, 0};  ///< The bands, then `round`.
  Row rest_{};                         ///< The other figures, in the order that `Finding` has them.
  std::array<ReverbSend, 2> sends_{};
};

void glide_reverb(RoomReverb& reverb, const RoomReverb& target, float share);
/// Keeps each reflection in its slot as it moves.
void glide_taps(std::array<EchoTap, max_echoes>& taps, std::span<const EchoTap> targets, float share);

}  // namespace knell::acoustics
