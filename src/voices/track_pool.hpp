#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "mixer/mixer.hpp"
#include "voices/stream_pump.hpp"
#include "voices/voice_state.hpp"

namespace knell {

/// The game thread's side of the mixer's tracks. It keeps a track's samples alive until the mixer has finished it.
class TrackPool {
 public:
  TrackPool(Mixer& mixer, StreamPump& streams, int rate);

  /// Starts a track at the voice's position, if one is free. A stream's ring is made to last `update_seconds` twice
  /// over. `carries_on` is for a voice that began in an earlier update.
  bool open(VoiceState& voice, double update_seconds, bool carries_on);
  /// Fades out the voice's track, if it has one.
  void close(VoiceState& voice);
  /// Leaves the voice's track, if it has one, to play out its last samples.
  void let_finish(VoiceState& voice);

  TrackPlan& plan_of(const VoiceState& voice) { return plans_[voice.track]; }
  const TrackStatus& status_of(const VoiceState& voice) { return mixer_.status_of(voice.track); }

  /// Frees the tracks that have finished and that no voice holds.
  void collect();
  void write(MixPlan& plan) const;

  ~TrackPool();
  TrackPool(const TrackPool&) = delete;
  TrackPool& operator=(const TrackPool&) = delete;

 private:
  struct Holdings {
    std::shared_ptr<const SoundDefinition> sound{};
    std::shared_ptr<FileStream> stream{};
    LiveFeed* live = nullptr;
  };

  void free(std::uint16_t slot);

  Mixer& mixer_;
  StreamPump& streams_;
  int rate_;
  std::vector<TrackPlan> plans_;
  std::vector<Holdings> holdings_;
  std::vector<std::uint16_t> in_use_, let_go_, free_;
};

}  // namespace knell
