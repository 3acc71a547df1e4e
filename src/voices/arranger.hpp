#pragma once

#include <memory>
#include <span>

#include "knell/random.hpp"
#include "voices/sound_history.hpp"
#include "voices/update_time.hpp"
#include "voices/voice_state.hpp"

namespace knell {

/// Turns a sound's tree of variations and layers into one voice's flat lists: what plays from its start, what starts
/// later, and whose beats and markers it keeps.
class Arranger {
 public:
  /// With `replayed`, it takes those in place of random picks and draws.
  Arranger(VoiceState& voice, SoundHistory& history, Random& random, int rate,
           const std::span<const float>* replayed = nullptr)
      : voice_(voice), history_(history), random_(random), rate_(rate), replayed_(replayed) {}

  /// The voice's whole sound, or the part of its owner's trigger.
  void arrange();

 private:
  using Part = std::shared_ptr<const SoundDefinition>;

  void add(const Part& part, const Shaping& outer, bool is_layer);
  /// `shaping` has the part's own settings in it.
  void play(const Part& part, Shaping shaping);
  void add_trigger(Trigger::Kind kind, const Part& part, Shaping shaping);
  void add_release_layers(const SoundDefinition& part, const Shaping& shaping);
  /// False if there is neither.
  bool add_score(const SoundSettings& settings, const Shaping& shaping, bool grid, bool markers);
  void note_curves(const SoundCurves& curves);
  const Part& pick(const Part& part);
  float draw(float amount);
  float replay();

  VoiceState& voice_;
  SoundHistory& history_;
  Random& random_;
  int rate_;
  const std::span<const float>* replayed_;
};

/// If a voice's sound has been replaced by one with the same parts, and either has curves or repeats: gives its layers
/// the new curves, levels, pitches and filters, and makes the new sound of its repeats from now on.
void follow_edit(VoiceState& voice, SoundHistory& history, Random& random, const UpdateTime& time);

}  // namespace knell
