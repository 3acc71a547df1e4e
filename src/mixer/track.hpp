#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "dsp/dc.hpp"
#include "dsp/resampler.hpp"
#include "mixer/fade.hpp"
#include "mixer/quantum.hpp"
#include "mixer/ring_flow.hpp"
#include "mixer/router.hpp"
#include "mixer/track_plan.hpp"

namespace knell {

/// Plays one track: reads its source, resamples each channel, and hands each strip to its router.
class Track {
 public:
  struct Strip {
    Router router;
    dsp::DcBlocker dc_blocker;
    std::array<float, max_sound_channels> weights{};
  };

  /// `strip_slots` are all that the mixer has.
  void begin(const TrackStart& start, std::uint32_t serial, std::span<Strip> strip_slots);
  std::uint32_t serial() const { return serial_; }
  std::size_t strips() const { return source_.strips; }
  bool is_finished() const { return stage_ == Stage::finished; }
  double position() const { return cursor_.frames(); }

  /// Adds the next quantum of its strips to the batch.
  void mix(const TrackPlan& plan, Quantum& quantum);

 private:
  enum class Stage : std::uint8_t { waiting, playing, lingering, finished };

  void start_if_due(const TrackPlan& plan, const Quantum& quantum);
  void play(const TrackPlan& plan, Quantum& quantum);
  /// Makes sure of the ring's frames for a quantum. False if they are not there.
  bool pace(dsp::Slope& level, double& speed, const Quantum& quantum);
  void starve(const TrackPlan& plan, Quantum& quantum);
  void near_end(bool open, Quantum& quantum);
  void linger(const TrackPlan& plan, Quantum& quantum);
  void send_silence(dsp::Slope level, const TrackPlan& plan, Quantum& quantum);
  void skip(std::int64_t frames);
  std::int64_t end() const;

  /// Returns where the samples will be once the batch has mixed.
  const float* resample(int channel, const dsp::Resampler::Job& job, Quantum& quantum);
  void resample_at_once(int channel, const dsp::Resampler::Job& job, Quantum& quantum, float* out);
  /// For strips that are more than a resampled channel.
  void send_shaped(const dsp::Resampler::Job& job, dsp::Slope level, const TrackPlan& plan, Quantum& quantum);
  /// A span of one channel where it lies in the source. Null in the rare case that it is not in one piece.
  const float* find(int channel, dsp::Resampler::Span span) const;
  /// Any span, copied into one piece if need be.
  const float* read(int channel, dsp::Resampler::Span span, Quantum& quantum) const;

  TrackStart source_;
  Strip* strips_ = nullptr;
  Stage stage_ = Stage::finished;
  bool end_noted_ = false;
  std::uint32_t serial_ = 0;
  std::uint32_t lead_in_ = 0;  // Frames of its first quantum that come before its start.
  int lingered_ = 0;
  std::int64_t may_skip_ = 0;  // Output frames that it may still skip to keep time, until it first sounds.
  dsp::Cursor cursor_;
  double step_ = 1;
  dsp::Resampler::Method method_ = 0;
  float shift_ = 0;  // Output frames by which its start was moved to join another's end.
  FadeFollower volume_;
  Gate gate_;
  RingFlow flow_;
};

}  // namespace knell
