#include "voices/origin_shift.hpp"

#include <algorithm>

namespace knell {
namespace {

constexpr float least_shift = 8;  // Metres. Less than this is ordinary motion.
constexpr float worn_within = 3;  // Metres. A sound this near may just be carried by a player who teleports.

/// Metres by which one update's move can differ from a shift, for something of this velocity.
float slack_of(const Motion& motion) { return 1 + 0.15F * length(motion.velocity()); }

bool is_in_world(const VoiceState& voice) { return voice.spatial && !voice.emitter.rides; }

Vec3 position_of(const VoiceState& voice) {
  return voice.owner != nullptr ? voice.owner->emitter.position + voice.scattered_by : voice.emitter.position;
}

/// A game that moves everything cannot have forgotten it.
bool lasts(const VoiceState& voice) {
  return voice.owner != nullptr ||
         std::ranges::any_of(voice.layers, [](const Layer& layer) { return layer.playhead.timeline.end() == endless; });
}

void shift_past(Emitter& emitter, Vec3 offset) {
  emitter.motion.shift_origin(offset);
  if (emitter.placed_at) *emitter.placed_at += offset;
}

}  // namespace

void shift_origin(Vec3 offset, Listeners& listeners, std::span<VoiceState* const> voices) {
  for (std::size_t i = 0; i < listeners.size(); ++i) listeners[i].shift_origin(offset);
  for (VoiceState* voice : voices) {
    if (!is_in_world(*voice)) continue;
    voice->emitter.position += offset;
    shift_past(voice->emitter, offset);
  }
}

std::optional<Vec3> follow_origin(Listeners& listeners, std::span<VoiceState* const> voices, AcousticModel& acoustics,
                                  float seconds) {
  const auto jump_of = [&](Viewpoint& viewpoint) {
    return viewpoint.motion().unexpected_move(viewpoint.ears().position, seconds);
  };
  Vec3 offset = jump_of(listeners[0]);
  const float slack = slack_of(listeners[0].motion());
  if (length(offset) < least_shift + slack) return {};
  for (std::size_t i = 1; i < listeners.size(); ++i)
    if (distance(jump_of(listeners[i]), offset) > slack + slack_of(listeners[i].motion())) return {};

  bool far_sound_came = false, loop_stayed = false;
  for (const VoiceState* voice : voices) {
    const Emitter& emitter = voice->emitter;
    if (!is_in_world(*voice) || !emitter.placed_at) continue;
    const Vec3 jump = position_of(*voice) - *emitter.placed_at;
    loop_stayed = loop_stayed || (jump == Vec3{} && lasts(*voice));
    if (distance(jump, offset) > slack + slack_of(emitter.motion)) continue;
    if (listeners[0].distance_to(emitter) < worn_within) continue;
    far_sound_came = true;
    // One that is at rest gives the vector exactly.
    if (emitter.motion.velocity() == Vec3{}) offset = jump;
  }
  if (acoustics.geometry() != nullptr ? !acoustics.level_has_moved_by(offset) : loop_stayed || !far_sound_came)
    return {};

  for (std::size_t i = 0; i < listeners.size(); ++i) listeners[i].motion().shift_origin(offset);
  for (VoiceState* voice : voices) {
    Emitter& emitter = voice->emitter;
    if (!is_in_world(*voice) || !emitter.placed_at) continue;
    if (emitter.position == *emitter.placed_at && !lasts(*voice)) emitter.position += offset;
    if (position_of(*voice) != *emitter.placed_at) shift_past(emitter, offset);
  }
  return offset;
}

}  // namespace knell
