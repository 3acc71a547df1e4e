#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "acoustics/reverb_groups.hpp"
#include "acoustics/source_tracer.hpp"

namespace knell::acoustics {

/// Where a sound is in a listener's level, and what lies between the two.
struct SoundPath {
  Vec3 source{};
  Placing placing{};
  float length = 0;  ///< Metres.
  float walls = 0;   ///< The energy that they pass at 1 kHz; 0 in sight.
  Portal portal{};
  Outlook outlook{};
};

/// All that goes with one listener, and how each sound's reverberation reaches them.
class Ears {
 public:
  Ears(Level& level, const TraceContext& context) : field(level), sounds(context, field), context_(context) {}

  const TraceContext& context() const { return context_; }
  /// Tells the reverbs that it is playing.
  void feed_reverb(TracedSound& sound);
  /// Sets its finding's reverb and send. `first_reverb` is where this listener's start in `RoomMix::reverbs`.
  void weigh_reverberation(TracedSound& sound, std::size_t first_reverb);
  /// Its amplitude at 1 kHz. This casts no rays.
  float reverberation_of(const SoundPath& path, const DistanceCurve& curve);

  ListenerField field;
  SourceTracer sounds;
  ReverbGroups reverbs;
  Vec3 last_step{}, solved_from{};
  bool must_settle = true, has_jumped = false;

 private:
  /// The gain at 8 kHz that gives a sound its own colour in a reverb that it shares.
  float treble_over(const TracedSound& sound, const Reverberation& shared);

  const TraceContext& context_;
};

using Listening = std::span<const std::unique_ptr<Ears>>;

}  // namespace knell::acoustics
