#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "dsp/resampler.hpp"
#include "mixer/fade.hpp"
#include "mixer/quantum.hpp"
#include "mixer/ring_flow.hpp"
#include "mixer/router.hpp"
#include "mixer/track_plan.hpp"
#include "mixer/track_reader.hpp"
#include "mixer/track_shaper.hpp"

namespace knell {

/// Plays one track: keeps its place and pace, and takes each strip from its reader to its router.
class Track {
 public:
  struct Strip {
    Router router;
    TrackShaper::State filters;
    std::array<float, max_sound_channels> weights{};
  };

  /// `strip_slots` are all that the mixer has.
  void begin(const TrackStart& start, std::uint32_t serial, std::span<Strip> strip_slots);
  std::uint32_t serial() const { return serial_; }
  std::size_t strips() const { return strip_count_; }
  bool is_finished() const { return stage_ == Stage::finished; }
  double position() const { return cursor_.frames(); }

  /// Before the first quantum of each plan.
  void adopt(const TrackPlan& plan, std::uint64_t now);
  /// Adds the next quantum of its strips to the batch.
  void mix(const TrackPlan& plan, Quantum& quantum);

 private:
  enum class Stage : std::uint8_t { waiting, playing, lingering, finished };

  /// For a track that may be starting, stopping, filtered, fed by a ring or near its end.
  void mix_in_full(const TrackPlan& plan, Quantum& quantum);
  void mix_stage(const TrackPlan& plan, Quantum& quantum);
  void start_if_due(const TrackPlan& plan, const Quantum& quantum);
  void play(const TrackPlan& plan, Quantum& quantum);
  void glide_step(const TrackPlan& plan, const Quantum& quantum);
  void send_channel(int channel, dsp::Slope level, const TrackPlan& plan, Quantum& quantum);
  void send_channels(dsp::Slope level, const TrackPlan& plan, Quantum& quantum);
  /// Makes sure of the ring's frames for a quantum. False if they are not there.
  bool pace(dsp::Slope& level, double& speed, const Quantum& quantum);
  void starve(const TrackPlan& plan, Quantum& quantum);
  void near_end(bool open, Quantum& quantum);
  void linger(const TrackPlan& plan, Quantum& quantum);
  void send_silence(dsp::Slope level, const TrackPlan& plan, Quantum& quantum);
  void skip(std::int64_t frames);
  std::int64_t end() const;

  /// For strips that are more than a resampled channel.
  void send_shaped(double speed, dsp::Slope level, const TrackPlan& plan, Quantum& quantum);

  Strip* strips_ = nullptr;
  std::uint8_t strip_count_ = 0;
  Stage stage_ = Stage::finished;
  bool end_noted_ = false, is_gain_steady_ = false;
  std::uint32_t serial_ = 0;
  // Up to this frame of the source, and that one of the engine's, it needs only resampling and a straight gain.
  std::int64_t plain_until_ = INT64_MIN;
  std::uint64_t plan_plain_until_ = 0;
  dsp::Cursor cursor_;
  double step_ = 1;
  TrackReader reader_;
  TrackShaper shaper_;

  TrackStart source_;
  std::uint32_t lead_in_ = 0;  // Frames of its first quantum that come before its start.
  int lingered_ = 0;
  std::int64_t may_skip_ = 0;  // Output frames that it may still skip to keep time, until it first sounds.
  float shift_ = 0;            // Output frames by which its start was moved to join another's end.
  Gate gate_;
  RingFlow flow_;
};

}  // namespace knell
