#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "acoustics/source_tracer.hpp"

namespace knell::acoustics {

/// Spreads a probe over the quarter second that it is meant to take.
class ProbePace {
 public:
  /// Calls `step` until it ends the probe, this update's part is done, or `may_go_on` says no.
  template <class Step, class MayGoOn>
  void run(float seconds, float steps_a_second, Step step, MayGoOn may_go_on) {
    age_ += seconds;
    if (is_finished_ && age_ < period) return;
    if (std::exchange(is_finished_, false)) age_ = seconds;
    for (float owed = seconds * steps_a_second; owed > 0 && !is_finished_ && may_go_on(); owed -= 1)
      is_finished_ = step();
  }

 private:
  static constexpr float period = 0.25F;
  float age_ = 0;
  bool is_finished_ = false;
};

/// Owns all that rays find out, and shares out each update's budget. One thread at a time.
class Tracer {
 public:
  Tracer(std::size_t capacity, std::uint64_t seed, const Space& space, const MaterialTable& materials);

  TraceContext& context() { return context_; }
  /// Forgets the level, and settles in the next update.
  void reset();

  /// Takes an update's positions. It starts to settle if need be and gives new sounds their first check, outside the
  /// budget. `is_new` goes with `sources`. True if it started to settle.
  bool begin_update(float seconds, const AcousticListener& listener, std::span<const AcousticSource> sources,
                    std::span<const std::uint8_t> is_new);
  /// Spends one budget on the time that has passed since the last call, and returns how many rays that took.
  /// While settling goes on it casts more, which it does not count.
  int work();
  /// Shares out the reverb slots, and brings every sound's finding up to date with that.
  void end_update(float seconds);

  /// Null unless that sound was in the last update, with no muffling set by hand.
  const Track* track(std::uint32_t index) const;
  std::span<Track* const> tracks() const { return active_; }
  /// For a point where nothing is playing. If `thorough`, it explores as settling does.
  Track trace(Vec3 position, BodyId body, bool thorough);
  /// A copy with all of its walls up to date, since visits skip those that a way outdoes.
  Track with_fresh_walls(Track track);

  const RoomFigures& room() const { return room_.figures(); }
  const Layout& layout() const { return surroundings_.layout(); }
  const Zones& zones() const { return zones_; }

 private:
  static constexpr float visit_period = 0.1F;  // Seconds.
  static constexpr std::size_t foreground_count = 32;

  struct Due {
    float urgency;
    Track* track;
  };

  bool has_jumped(Vec3 listener);
  void take_sources(std::span<const AcousticSource> sources, std::span<const std::uint8_t> is_new, bool forgets_ways);
  void size_up_search(std::span<Track* const> tracks);
  void aim_explorer();
  void review_tracks();
  void probe_rooms(float seconds, int rays_to_leave);
  void list_due_tracks();
  void explore(float seconds);
  void spend(int budget, float seconds);

  // Outside the budget, in tracer_first_checks.cpp.
  std::span<Track*> foreground_newcomers() {
    return {newcomers_.data(), std::min(newcomers_.size(), foreground_count)};
  }
  void make_first_checks();
  void check_first_walls();
  void settle();
  void find_ways(std::span<Track* const> tracks);
  void seek_first_ways();
  void search_from_new_place(Track& track);
  void find_first_zones();

  TraceContext context_;
  Explorer explorer_{context_.rays, context_.random};
  Zones zones_{context_.rays, context_.surfaces, context_.random};
  DecayMeter room_;
  Surroundings surroundings_;
  SourceTracer source_tracer_{context_, explorer_, zones_, surroundings_.layout()};
  ProbePace room_pace_, surroundings_pace_;

  std::vector<Track> tracks_;  ///< By source index. Reserved whole, and touched only as far as it is used.
  std::vector<Track*> active_, newcomers_;
  std::vector<Due> due_;
  std::vector<float> audibilities_;
  std::uint64_t update_ = 1;
  double worked_at_ = 0, settled_at_ = 0, next_search_ = 0, next_review_ = 0;
  Vec3 last_step_{};
  bool must_settle_ = true;
  bool is_any_stuck_ = false;
  float tries_a_second_ = 0, search_range_ = 0;
  float foreground_ = 0;  ///< The least audibility of the sounds that go first.
};

}  // namespace knell::acoustics
