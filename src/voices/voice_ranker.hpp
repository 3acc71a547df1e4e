#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "acoustics/acoustic_model.hpp"
#include "voices/listeners.hpp"
#include "voices/shelter.hpp"
#include "voices/voice_state.hpp"

namespace knell {

/// How far a voice is from its listener in a straight line, and what that leaves of it.
struct Reach {
  float distance = 0;
  float gain = 0;  ///< 0 is out of earshot.
};

/// A voice within earshot, for one update.
struct Heard {
  Heard(VoiceState& whose, float own_gain, float at_listener, bool is_due, bool is_muted)
      : voice(&whose), gain(own_gain), loudness(at_listener), due(is_due), muted(is_muted) {}

  VoiceState* voice;
  float gain;      ///< Its volume at the highest still to come, with its category's, and its samples' level.
  float loudness;  ///< That, at the listener.
  bool due;        ///< It starts soon enough to compete for a voice.
  bool muted;      ///< By its category. It is still ranked, as very faint, since it still gives a cue.
  bool wins = true;
  Arrival arrival;
  Bearing bearing;     ///< Only of one that wins.
  bool traced = true;  ///< False if so many are louder that its walls were not looked for.

  bool is_audible() const { return loudness > 0 && !muted; }
  /// How late it arrives. `physical` is that of the acoustic settings.
  float travel_seconds(bool physical) const {
    return voice->spatial && (physical || voice->emitter.travels) ? arrival.distance / speed_of_sound : 0;
  }
};

/// Who is heard: the voices within earshot, how each arrives, and which of them the budget lets the mixer play.
class VoiceRanker {
 public:
  VoiceRanker(std::size_t emitters, std::size_t budget);

  void clear() { heard_.clear(); }
  void add(VoiceState& voice, Reach reach, float gain, float category_gain, bool due, const Listeners& listeners);
  void forget_last() { heard_.pop_back(); }
  /// Finds walls and ways, then picks the winners.
  void resolve(AcousticModel& acoustics, const Listeners& listeners, float seconds);

  std::span<Heard> all() { return heard_; }

 private:
  /// Takes `wins` from all but the best `count`.
  void keep_best(std::size_t count);
  void trace(AcousticModel& acoustics, const Listeners& listeners, float seconds);
  /// Finds the point and the listener that a voice is to be traced for, where those are not plain.
  void prepare(Heard& heard, AcousticModel& acoustics, const Listeners& listeners, float seconds);
  void pass_between(const Listeners& listeners);
  void send_to_room_by_hand(const Listeners& listeners);
  static void take(const Arrival& arrival, const RoomMix& mix, Heard& heard, const Listeners& listeners);

  struct Rank {
    int priority;
    float loudness;
    std::uint32_t index;
  };

  std::size_t budget_, listener_count_ = 1;
  ShelterFinder shelters_;
  std::vector<Heard> heard_;
  std::vector<Rank> ranks_;
  std::vector<AcousticSource> sources_;
  std::vector<Arrival> arrivals_;
  std::vector<Heard*> traced_;
};

/// Gives the voice its listener and notes its position. Once an update.
Reach place_for_update(VoiceState& voice, const Listeners& listeners);
AcousticSource acoustic_source_of(const VoiceState& voice, const Viewpoint& viewpoint, float audibility);
/// Roughly how it reaches a listener whom it need not be mixed for.
Arrival estimate_arrival(const Emitter& emitter, const Viewpoint& viewpoint, const AcousticModel& acoustics);

}  // namespace knell
