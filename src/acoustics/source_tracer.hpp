#pragma once

#include <cstdint>

#include "acoustics/finding.hpp"
#include "acoustics/listener_field.hpp"

namespace knell::acoustics {

/// What rays last found of a sound at each listener.
struct Comparison {
  std::array<float, max_acoustic_listeners> levels{}, over_guess{1, 1, 1, 1};
  Vec3 source{};
  double at = -1;
};

/// All that is remembered of one sound. Points are in its listener's level's frame.
struct TracedSound {
  static constexpr std::uint8_t most_calm = 3;

  Vec3 position{};
  float audibility = 0;
  std::uint64_t last_update = 0;
  std::uint8_t listener = 0;
  bool is_new = false;       ///< This is its first update.
  bool is_detailed = false;  ///< It is among the loudest, for which edges and other ways are looked for.
  bool is_by_hand = false;   ///< The game sets its muffling, so only its reverberation is wanted.
  bool is_faint = false;     ///< Its first arrival is far under theirs.
  std::uint8_t visits_owed = 0;
  std::uint8_t calm = 0;  ///< How many visits on end have found it much the same, up to `most_calm`.
  double visited_at = 0;
  Vec3 visited_from{}, visited_to{};
  std::uint32_t visited_revision = 0;
  Vec3 bend{};  ///< Where its way seems to come from.
  Finding finding{};

  BodyId body = 0;
  DistanceCurve curve{};
  std::uint32_t index = 0;
  double started_at = 0;
  Placing placing{};
  Outlook outlook{};
  Vec3 placed_at{};
  std::uint32_t placed_roster = 0;
  Transmission walls{};
  float length = 0;  ///< Metres by its shortest way, or straight if it has none.
  Portal portal{};
  std::uint32_t visits = 0;
  Vec3 lift{};                 ///< Out of a surface that it is on or just inside.
  double next_long_route = 0;  ///< Until then, routes that look longer than its way are not worth pulling.
  double next_rival = 0;
  RouteMemory route{};
  WallScan scan{};
  Way way{};
  Comparison compared{};

  bool is_hidden() const { return !scan.walls.empty(); }
  bool is_stuck() const { return is_hidden() && !way; }
  Vec3 in_air() const { return position + lift; }
  float loudness() const { return audibility * finding.bands[2]; }
};

/// What the ray work for all sounds shares.
struct TraceContext {
  AcousticSettings settings{};
  WallQuery wall_query{};
  double now = 0;
};

/// The ray work for one sound at a time, as one listener hears it: its walls, its way round and its cells.
class SourceTracer {
 public:
  SourceTracer(const TraceContext& context, ListenerField& field) : context_(context), field_(field) {}

  /// All of it. If the rays run out, what was not checked keeps its value.
  void visit(TracedSound& sound);
  /// Only the walls, which every sound has from its first sample.
  bool check_walls(TracedSound& sound);
  /// The rest, looking harder than a visit does.
  void check_first(TracedSound& sound);
  void place(TracedSound& sound);
  /// Goes on pulling a route that the last update's rays did not suffice for.
  void resume_trial();
  /// Call it before a sound that may have a trial is reused.
  void drop_trial_of(const TracedSound& sound) { trial_owner_ = trial_owner_ == &sound ? nullptr : trial_owner_; }
  void drop_trial() { trial_owner_ = nullptr; }

  /// The images of a sound in the listener's walls that come after its first arrival, strongest first.
  FixedList<EchoTap, max_echoes> find_reflections(const TracedSound& sound);

 private:
  bool wants_way(const TracedSound& sound) const { return sound.is_hidden() && context_.settings.paths; }
  void check_way(TracedSound& sound);
  void seek_way(TracedSound& sound);
  void start_trial(TracedSound& sound, const Way& loose);
  bool pull(Way& way);
  void look_for_edges(const TracedSound& sound, int count);
  void weigh(TracedSound& sound);
  void end_visit(TracedSound& sound) const;

  const TraceContext& context_;
  ListenerField& field_;
  Way trial_;
  TracedSound* trial_owner_ = nullptr;
  double next_rival_ = 0;
};

/// The factor by which a sound's own distance curve differs from the inverse law, at the end of a path so long. Under a
/// curve that hardly falls, it is held so that reflections of this amplitude are no louder than close by.
float gain_over_inverse_law(const DistanceCurve& curve, float length, float amplitude);

}  // namespace knell::acoustics
