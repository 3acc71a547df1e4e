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
  void begin(const TrackStart& start, std::uint32_t serial);
  std::uint32_t serial() const { return serial_; }
  bool is_finished() const { return stage_ == Stage::finished; }
  double position() const { return cursor_.frames(); }

  /// Works out what the quantum needs, and starts bringing its samples into the cache. Call it before each `mix()`.
  void prepare(const TrackPlan& plan, const Quantum& quantum);
  void mix(const TrackPlan& plan, Quantum& quantum);

 private:
  enum class Stage : std::uint8_t { waiting, playing, lingering, finished };

  void start(const TrackPlan& plan, const Quantum& quantum);
  void play(const TrackPlan& plan, Quantum& quantum);
  void starve(const TrackPlan& plan, Quantum& quantum);
  void linger(const TrackPlan& plan, Quantum& quantum);
  const float* resample(int channel, Quantum& quantum);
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

  // The quantum that has been prepared.
  dsp::Resampler::Job job_{};
  dsp::Slope level_{};
  const float* in_place_ = nullptr;  // The first channel's span, if it lies in one piece.
  bool starved_ = false;
};

}  // namespace knell
