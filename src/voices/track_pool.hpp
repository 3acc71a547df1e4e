#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "mixer/mixer.hpp"
#include "sound/stream_pump.hpp"
#include "voices/playhead.hpp"

namespace knell {

/// The game thread's side of the mixer's tracks. It keeps a track's samples alive until the mixer has finished it.
class TrackPool {
 public:
  struct Opening {
    std::uint8_t bus = 0;
    bool spatial = false;
    bool carries_on = false;  ///< The voice began in an earlier update.
    double update_seconds = 0;
  };

  TrackPool(Mixer& mixer, StreamPump& streams, int rate);

  /// Brings its position to the engine's frame `now`. With no track, one that is `held` stays where it is.
  void advance(Playhead& playhead, std::uint64_t now, bool held);
  bool has_run_out(const Playhead& playhead) const;
  /// The mixer works ahead, so the end of one that has run out can lie past the `rendered` frames.
  bool is_end_unheard(const Playhead& playhead, std::uint64_t rendered) const;
  /// Live audio stays where it is.
  void seek(Playhead& playhead, double seconds);
  /// Lets the pass that holds the voice's `frame` be the last. The next track takes over with no seam.
  void leave_loop(Playhead& playhead, std::int64_t frame);

  /// Starts a track at its position, if one is free.
  bool open(Playhead& playhead, const Opening& opening);
  /// Fades out its track, if it has one.
  void close(Playhead& playhead);
  /// The same, in every update of a pause, so that the next track can start at once.
  void pause(Playhead& playhead, double update_seconds);
  /// Leaves its track, if it has one, to play out its last samples.
  void let_finish(Playhead& playhead);

  TrackPlan& plan_of(const Playhead& playhead) { return plans_[playhead.track]; }
  std::span<StripPlan> strips_of(const Playhead& playhead) {
    const Holdings& holdings = holdings_[playhead.track];
    return {&strips_[holdings.first_strip], holdings.strips};
  }

  bool is_empty() const { return in_use_.empty(); }
  /// Frees the tracks that have finished and that no voice holds.
  void collect();
  void write(MixPlan& plan) const;

  ~TrackPool();
  TrackPool(const TrackPool&) = delete;
  TrackPool& operator=(const TrackPool&) = delete;

 private:
  struct Holdings {
    std::shared_ptr<Source> source{};
    std::shared_ptr<void> reading{};
    std::uint32_t first_strip = 0, strips = 0;
  };

  Source::Request request_of(const Playhead& playhead, double update_seconds, bool may_be_late) const;
  void give_strips(std::uint16_t slot, const Playhead& playhead, bool spatial, TrackStart& start);
  void free(std::uint16_t slot);

  Mixer& mixer_;
  StreamPump& streams_;
  int rate_;
  std::vector<TrackPlan> plans_;
  std::vector<StripPlan> strips_;
  std::vector<Holdings> holdings_;
  std::vector<std::uint16_t> in_use_, let_go_, free_;
  std::vector<std::uint32_t> free_wide_;  // The first of each free run of strips for a wide track.
};

inline void TrackPool::advance(Playhead& playhead, std::uint64_t now, bool held) {
  if (playhead.has_track()) {
    // The mixer may have gone on since this update began.
    const auto [position, frame] = mixer_.status_of(playhead.track).place();
    const double beyond = static_cast<double>(frame - std::min(frame, now)) * playhead.step;
    if (frame != 0) playhead.position = std::max(static_cast<double>(playhead.timeline.first()), position - beyond);
  } else if (!held && now > playhead.position_at) {
    playhead.position += static_cast<double>(now - playhead.position_at) * playhead.step;
    playhead.position += static_cast<double>(playhead.source->skip_to(playhead.frame()) - playhead.frame());
    playhead.is_cued = false;
  }
  playhead.position_at = now;
}

inline bool TrackPool::has_run_out(const Playhead& playhead) const {
  const bool live = playhead.kind == Source::Kind::live;
  if (playhead.frame() >= (live ? playhead.source->frames() : playhead.timeline.end())) return true;
  // Only a stream that has failed finishes its track early.
  return playhead.has_track() && mixer_.status_of(playhead.track).is_finished();
}

}  // namespace knell
