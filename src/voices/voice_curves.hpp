#pragma once

#include <cstdint>
#include <utility>

#include "voices/update_time.hpp"
#include "voices/voice_state.hpp"

namespace knell {

/// Reads one voice's curves. A parameter is the voice's own, or else the engine's, or else one that the engine sets.
class VoiceCurves {
 public:
  VoiceCurves(const VoiceState& voice, const ParameterTable& engine) : voice_(voice), engine_(engine) {}

  float parameter(const Parameter& parameter, std::uint64_t frame) const {
    return value(find(parameter), parameter, frame);
  }
  /// Gives a layer its tone for the next update, and a level that glides on from where it is.
  void shape(Layer& layer, const UpdateTime& time, bool glides) const;
  /// The tone that a change which has waited is about to give it, and when. There is no glide if there is none.
  std::pair<Tone, TimedGlide> timed_tone(const Layer& layer, const UpdateTime& time) const;
  /// Seconds from a trigger's last repeat to its next.
  double interval(const Trigger& trigger, std::uint64_t frame) const;

  /// Null unless the game has set it.
  const ParameterTable::Entry* find(const Parameter& parameter) const;

 private:
  float value(const ParameterTable::Entry* entry, const Parameter& parameter, std::uint64_t frame) const;

  const VoiceState& voice_;
  const ParameterTable& engine_;
};

}  // namespace knell
