#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "base/triple_buffer.hpp"
#include "mixer/bus_mixer.hpp"
#include "mixer/ducker.hpp"
#include "mixer/output_stage.hpp"
#include "mixer/plan.hpp"
#include "mixer/room_mixer.hpp"
#include "mixer/track.hpp"

namespace knell {

/// All that runs on the audio thread. It plays the latest plan that the game thread has published.
class Mixer {
 public:
  Mixer(int rate, std::size_t track_slots);

  // The game thread.

  std::size_t track_slots() const { return tracks_.size(); }
  std::size_t strip_slots() const { return strips_.size(); }
  /// Only for a slot that is in no plan yet, or whose track has finished.
  TrackStart& start_of(std::size_t slot) { return starts_[slot]; }
  TrackStatus& status_of(std::size_t slot) { return statuses_[slot]; }
  MixPlan& draft() { return plans_.draft(); }
  void publish() { plans_.publish(); }

  // Any thread.

  /// Frames handed out.
  std::uint64_t rendered() const { return rendered_.load(std::memory_order_relaxed); }
  /// The first frame that a new plan can still change.
  std::uint64_t mixed() const { return mixed_.load(std::memory_order_acquire); }
  /// The serial of the plan being played. What only older plans point to can be freed.
  std::uint64_t adopted() const { return adopted_.load(std::memory_order_acquire); }
  const BusMixer& bus(std::size_t index) const { return buses_[index]; }
  const Ducker& ducker() const { return ducker_; }

  // The audio thread.

  void render(std::span<float> interleaved, int channels, bool may_wait);

 private:
  struct Entry {
    const TrackPlan* plan;
    Track* track;
    TrackStatus* status;
  };

  void adopt(const MixPlan& plan);
  void mix_quantum(int channels);
  void mix_tracks(std::size_t bus);
  /// Sums and processes a bus whose children have been added to it, and returns the gain still to be applied.
  dsp::Slope mix_bus(const MixPlan& plan, std::size_t bus);

  TripleBuffer<MixPlan> plans_;
  std::vector<TrackStart> starts_;
  std::vector<TrackStatus> statuses_;
  std::atomic<std::uint64_t> rendered_{0}, mixed_{0}, adopted_{0};
  std::atomic<bool> rendering_{false};

  std::vector<Track> tracks_;
  std::vector<Track::Strip> strips_;
  std::vector<Entry> entries_;                                 // The plan's tracks, sorted by bus.
  std::array<std::size_t, max_categories + 1> first_entry_{};  // Of each bus, and then the end.
  int glide_left_ = 1;
  Quantum quantum_;
  std::vector<BusMixer> buses_ = std::vector<BusMixer>(max_categories);
  Ducker ducker_;
  OutputStage output_;
};

}  // namespace knell
