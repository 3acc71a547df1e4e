#pragma once

#include <algorithm>
#include <cstdint>

#include "dsp/block.hpp"
#include "dsp/dc.hpp"
#include "dsp/two_pole.hpp"
#include "mixer/fade.hpp"
#include "mixer/quantum.hpp"
#include "mixer/track_plan.hpp"

namespace knell {

/// What is done to a track between its resampler and its routers: gains, fades that are exact to the sample, and
/// filters. Most tracks need only a gain, which their routers apply.
class TrackShaper {
 public:
  /// The filters' memory of one strip.
  struct State {
    dsp::DcBlocker dc_blocker;
    dsp::TwoPoleSweep::State low_pass, high_pass;

    /// True if cutting off what they have yet to put out cannot be heard.
    bool is_settled() const;
  };

  /// For a track that is about to sound.
  void jump(const TrackPlan& plan, const Quantum& quantum);
  /// The gain over the next quantum.
  dsp::Slope next(const TrackPlan& plan, const Quantum& quantum) {
    return gain_ = volume_.next(plan.volume, quantum.now, quantum.glide_quanta) *
                   level_.next(plan.level, quantum.now, quantum.glide_quanta);
  }
  /// True if its gain stays put, so that `next()` would change nothing.
  bool rests(const TrackPlan& plan, std::uint64_t now) const {
    return now >= plan.volume.end && now >= plan.level.end && plan.volume.to == volume_.value() &&
           plan.level.to == level_.value();
  }
  /// Up to this frame of the engine's, neither a filter nor a fade of the plan's needs more than that gain.
  std::uint64_t idle_until(const TrackPlan& plan, std::uint64_t now) const {
    return filters(plan) ? 0 : std::min(plan.volume.straight_until(now), plan.level.straight_until(now));
  }
  float gain() const { return gain_.to; }

  /// After `next()`: whether the quantum, which covers the source from `first` to `last`, needs more than that gain.
  bool has_work(const TrackStart& start, const TrackPlan& plan, std::int64_t first, std::int64_t last,
                std::uint64_t now) const {
    return start.blocks_dc || filters(plan) || fades_at_edge(start, first, last) || volume_.bends_within(now) ||
           level_.bends_within(now);
  }
  /// Does that work in place, on a block for each strip. `states` has one for each too.
  void process(const TrackStart& start, const TrackPlan& plan, double position, double step, const Quantum& quantum,
               std::span<float* const> blocks, std::span<State* const> states);

 private:
  struct Cutoff {
    float hz = 0, wet = 0;
  };

  bool filters(const TrackPlan& plan) const {
    return plan.low_pass_hz + plan.high_pass_hz + low_pass_.wet + high_pass_.wet > 0;
  }
  static bool fades_at_edge(const TrackStart& start, std::int64_t first, std::int64_t last) {
    return (start.fade_in > 0 && first < start.timeline.first() + start.fade_in) ||
           (start.fade_out > 0 && last >= start.timeline.end() - start.fade_out);
  }
  /// Multiplies the envelope by what turns the straight `gain_` into the two fades' true course.
  void follow_bends(std::uint64_t now, float* envelope) const;

  dsp::Slope gain_{};
  FadeFollower volume_, level_;
  Cutoff low_pass_, high_pass_;
};

}  // namespace knell
