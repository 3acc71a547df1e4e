#pragma once

#include <cstdint>

#include "dsp/resampler.hpp"
#include "mixer/fade.hpp"
#include "mixer/plan.hpp"
#include "mixer/quantum.hpp"
#include "mixer/ring_flow.hpp"
#include "mixer/router.hpp"

namespace knell {

/// Plays one track: reads its source, resamples it, and hands it to its router.
class Track {
 public:
  static constexpr std::size_t most_strips = 2;

  void begin(const TrackStart& start, std::uint32_t serial);
  std::uint32_t serial() const { return serial_; }
  bool is_finished() const { return stage_ == Stage::finished; }
  double position() const { return cursor_.frames(); }

  /// Puts the next quantum in the batch, in up to `most_strips`.
  void mix(const TrackPlan& plan, Quantum& quantum);

 private:
  enum class Stage : std::uint8_t { waiting, playing, lingering, finished };

  void start(const TrackPlan& plan, const Quantum& quantum);
  void play(const TrackPlan& plan, Quantum& quantum);
  void starve(const TrackPlan& plan, Quantum& quantum);
  void linger(const TrackPlan& plan, Quantum& quantum);
  /// Returns where the samples will be once the batch has mixed.
  const float* resample(int channel, const dsp::Resampler::Job& job, Quantum& quantum);
  void resample_at_once(int channel, const dsp::Resampler::Job& job, Quantum& quantum, float* out);
  void skip(std::int64_t frames);
  bool is_over(bool open) const;

  TrackStart source_;
  Stage stage_ = Stage::finished;
  bool stereo_ = false;
  std::uint32_t serial_ = 0;
  std::uint32_t lead_in_ = 0;  // Frames of its first quantum that come before its start.
  int lingered_ = 0;
  std::int64_t may_skip_ = 0;  // Output frames that it may still skip to keep time, until it first sounds.
  dsp::Cursor cursor_;
  double step_ = 1;
  dsp::Resampler::Method method_ = 0;
  FadeFollower volume_;
  Gate gate_;
  Router router_;
  RingFlow flow_;
};

}  // namespace knell
