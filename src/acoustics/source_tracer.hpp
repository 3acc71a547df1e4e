#pragma once

#include <cstdint>

#include "acoustics/finding.hpp"
#include "acoustics/router.hpp"
#include "acoustics/surroundings.hpp"
#include "acoustics/zones.hpp"

namespace knell::acoustics {

/// All that is remembered of one sound.
struct Track {
  Vec3 position{};
  float audibility = 0;
  BodyId body = 0;
  bool is_new = false;  ///< This is its first update.
  std::uint64_t last_update = 0;
  double visited_at = 0;
  Finding finding{};
  ZoneTicket zone{};

  std::uint32_t visits = 0;
  double next_long_route = 0;  ///< Until then, routes that look longer than its way are not worth pulling.
  float clarity_limit = 1;     ///< A way that replaces a cut one is no clearer, so that closing a door never brightens.
  float length_when_cut = 0;
  RouteMemory route{};
  WallScan scan{};
  Way way{};

  bool is_hidden() const { return scan.obstacles > 0; }
  bool is_stuck() const { return is_hidden() && !way; }
  float loudness() const { return audibility * std::max(finding.through_walls.gain, finding.clarity); }
};

/// What the ray work for all sounds shares.
struct TraceContext {
  RayCaster rays;
  Surfaces surfaces;
  Random random;
  AcousticSettings settings{};
  WallQuery wall_query{};
  Vec3 listener{};
  double now = 0;
  int updates_to_settle = 0;  ///< Left, when settling is spread over many.

  bool is_settling() const { return updates_to_settle > 0; }
  /// The walls' answer, or the game's own in its place.
  Muffling muffling(const WallScan& scan, Vec3 from, Vec3 source, BodyId body) const;
};

/// The ray work for one sound at a time: its walls, its way round and its room.
class SourceTracer {
 public:
  SourceTracer(TraceContext& context, Explorer& explorer, Zones& zones, const Layout& layout)
      : context_(context),
        rays_(context.rays),
        explorer_(explorer),
        zones_(zones),
        layout_(layout),
        router_(context.rays, explorer, context.surfaces) {}

  /// The walls, and in turn the rest. If the rays run out, what was not checked keeps its value.
  /// A way is recast in every second visit, or every third outside the foreground.
  void visit(Track& track, bool is_foreground);
  /// Goes on pulling a route that the last update's rays did not suffice for.
  void resume_trial();
  /// Call it before a track that may have a trial is reused.
  void drop_trial_of(const Track& track) { trial_owner_ = trial_owner_ == &track ? nullptr : trial_owner_; }

  bool check_walls(Track& track);
  /// Takes the graph's best route if the sound has no way, or if it pulls shorter than the way it has.
  void seek_way(Track& track);
  void find_zone(Track& track);

 private:
  bool wants_way(const Track& track) const { return track.is_hidden() && context_.settings.paths; }
  bool are_walls_outdone(const Track& track);
  void check_way(Track& track);
  void start_trial(Track& track, const Way& loose);
  void cut_way(Track& track);
  bool pull(Way& way);
  void note_way(Track& track);
  bool is_in_another_room(const Track& track) const;

  TraceContext& context_;
  RayCaster& rays_;
  Explorer& explorer_;
  Zones& zones_;
  const Layout& layout_;
  Router router_;
  Way trial_;
  Track* trial_owner_ = nullptr;
};

}  // namespace knell::acoustics
