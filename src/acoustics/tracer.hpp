#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "acoustics/ears.hpp"

namespace knell::acoustics {

/// The early reflections of one of the most audible sounds.
struct Reflected {
  std::uint32_t source = 0;
  FixedList<EchoTap, max_echoes> taps{};
};

/// The scheduler. It owns all that rays find out, and shares each update's budget among work that can pause: the
/// listeners' views and rooms, visits to sounds, and learning the level. One thread at a time.
class Tracer {
 public:
  Tracer(std::size_t capacity, std::uint64_t seed, const Space& space, const MaterialTable& materials);

  void set_settings(const AcousticSettings& settings);
  const WallQuery& wall_query() const { return context_.wall_query; }
  void set_wall_query(WallQuery query);
  const Surfaces& surfaces() const { return surfaces_; }
  void set_materials(const MaterialTable& materials);
  /// Forgets the level, and settles in the next update. Call it before any other work.
  void set_geometry(const Geometry* geometry);
  void shift_origin(Vec3 offset);

  /// Takes an update's positions, in the world. It starts to settle if need be and gives new sounds their first check,
  /// outside the budget. `is_new` goes with `sources`.
  void begin_update(float seconds, std::span<const AcousticListener> listeners, std::span<const AcousticSource> sources,
                    std::span<const std::uint8_t> is_new);
  /// Spends one budget on the time that has passed since the last call.
  void work();
  /// How many rays have been cast since the last call.
  std::uint64_t take_ray_count();

  std::size_t listener_count() const { return listener_count_; }
  Ears& ears(std::size_t listener) { return *ears_[listener]; }
  /// The first of that listener's reverbs in `RoomMix::reverbs`.
  std::size_t first_reverb(std::size_t listener) const { return listener * (max_reverbs / listener_count_); }
  /// Null unless that sound was in the last update.
  TracedSound* sound(std::uint32_t index) {
    return index < sounds_.size() && sounds_[index].last_update == update_ ? &sounds_[index] : nullptr;
  }
  std::span<TracedSound* const> sounds() const { return active_; }
  std::span<const Reflected> reflected() const { return reflected_; }
  /// For a point where nothing is playing. It learns as settling at once does.
  TracedSound trace(std::size_t listener, Vec3 position, BodyId body);
  /// Learns what a tool needs to know of a place, and returns its liveness.
  Liveness survey(std::size_t listener, Vec3 position, BodyId body);

 private:
  struct Due {
    float urgency;
    TracedSound* sound;
  };

  Listening listening() const { return std::span{ears_}.first(listener_count_); }
  bool is_settling() const { return updates_to_settle_ > 0; }
  bool has_geometry() const { return geometry_ != nullptr; }
  Level& add_level();
  void revisit_sounds();
  void take_listeners(std::span<const AcousticListener> listeners);
  void take_sources(std::span<const AcousticSource> sources, std::span<const std::uint8_t> is_new);

  void settle(Ears& ears);
  std::uint64_t ray_count() const;
  int spare_rays() const;
  void check_first_walls();
  void make_first_checks();
  void find_first_way(TracedSound& sound, int& rays_to_learn);
  void learn_round(Ears& ears, Vec3 place, int rays);

  void review_sounds();
  void name_interests(Level& level);
  void visit_due_sounds(const Level& level, int rays_to_leave);
  void spend(Level& level, float seconds);

  void solve(int rays_worth);
  void share_out_reverbs();
  void weigh_reverberation(TracedSound& sound);
  void find_reflections(bool for_newcomers);

  TraceContext context_;
  Surfaces surfaces_;
  Space space_;
  Random random_;
  const Geometry* geometry_ = nullptr;
  /// One, unless listeners ride different things.
  std::vector<std::unique_ptr<Level>> levels_;
  std::array<std::unique_ptr<Ears>, max_acoustic_listeners> ears_;
  std::size_t listener_count_ = 0;

  std::vector<TracedSound> sounds_;  ///< By source index. Reserved whole, and touched only as far as it is used.
  std::vector<TracedSound*> active_, newcomers_;
  std::vector<Due> due_;
  FixedList<Reflected, max_reflected_sounds> reflected_;
  std::uint64_t update_ = 1;
  std::uint64_t rays_before_update_ = 0;
  int updates_to_settle_ = 0, rays_for_work_ = 0;
  double worked_at_ = 0, solved_at_ = 0, shared_at_ = 0, reflected_at_ = 0;
  double moved_at_ = 0;   ///< When any listener last came, went or moved.
  float foreground_ = 0;  ///< The least audibility of the sounds that go first.
};

}  // namespace knell::acoustics
