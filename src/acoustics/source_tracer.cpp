#include "acoustics/source_tracer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell::acoustics {
namespace {

constexpr float clarity_straight_through = 0.95F, clarity_round_u_turn = 0.4F;

/// Makes rays skip a sound's body while it is being worked on.
class SkippedBody {
 public:
  SkippedBody(RayCaster& rays, BodyId body) : rays_(rays), before_(rays.swap_source_body(body)) {}
  ~SkippedBody() { rays_.swap_source_body(before_); }
  SkippedBody(const SkippedBody&) = delete;
  SkippedBody& operator=(const SkippedBody&) = delete;

 private:
  RayCaster& rays_;
  BodyId before_;
};

Vec3 place_in_air(const Track& track) { return track.position + track.route.lift; }

/// Beside a door jamb, one step turns the way round.
bool may_have_swung(const Way& way, Vec3 listener) {
  return distance_squared(way.points[0].at, listener) > squared(0.17F) * distance_squared(way.points[1].at, listener);
}

}  // namespace

Muffling TraceContext::muffling(const WallScan& scan, Vec3 from, Vec3 source, BodyId body) const {
  if (!wall_query) return scan.walls.empty() ? Muffling{} : muffling_of(scan, surfaces);
  const float answer = wall_query(rays.space().to_game(from), rays.space().to_game(source), body);
  return Muffling::of(answer > 0 ? std::min(answer, 1.0F) : 0);
}

void SourceTracer::visit(Track& track, bool is_foreground) {
  const bool was_hidden = track.is_hidden();
  const bool skips_walls = are_walls_outdone(track);
  if (skips_walls) {
    track.visited_at = context_.now;
  } else if (!check_walls(track)) {
    return;
  }
  const bool has_changed = was_hidden != track.is_hidden();
  const std::uint32_t turn = ++track.visits;
  if (wants_way(track)) {
    const bool had_way = bool{track.way};
    const std::uint32_t visits_a_check = is_foreground ? 2 : 3;
    if (had_way && (has_changed || turn % visits_a_check == 0 || may_have_swung(track.way, context_.listener))) {
      check_way(track);
    }
    const bool has_lost_way = (had_way || has_changed) && !track.way;
    if (has_lost_way && skips_walls) check_walls(track);
    if (has_lost_way || turn % 2 == 1 || (!track.way && context_.is_settling())) seek_way(track);
  }
  if (has_changed || turn % (context_.is_settling() ? 2 : 4) == 0) find_zone(track);
}

/// A sound that comes round much louder than through is heard the same whatever lies behind its first wall. So one ray,
/// which finds that wall still there, stands in for three scans out of four.
bool SourceTracer::are_walls_outdone(const Track& track) {
  const bool may_skip = track.visits % 4 != 0 && wants_way(track) && track.way.bends() && !context_.wall_query;
  if (!may_skip || track.scan.lift != Vec3{}) return false;
  const Finding& finding = track.finding;
  const float straight = distance(context_.listener, track.position);
  if (finding.clarity * straight < 1.5F * finding.through_walls.gain * track.way.length()) return false;
  const SkippedBody skipped{rays_, track.body};
  const RayHit hit = rays_.between(context_.listener, track.position);
  return !rays_.refused() && std::abs(hit.distance - track.scan.first_met) < 1 &&
         hit.material == track.scan.walls[0].material;
}

bool SourceTracer::check_walls(Track& track) {
  const SkippedBody skipped{rays_, track.body};
  const bool knows_walls = track.visits % 8 != 0 && track.scan.obstacles == track.scan.walls.size();
  const WallScan scan = scan_walls(rays_, context_.surfaces, context_.listener, track.position,
                                   knows_walls ? track.scan.obstacles : always_look_for_posts);
  if (rays_.refused()) return false;
  track.visited_at = context_.now;
  track.scan = scan;
  if (scan.lift != Vec3{} || scan.obstacles == 0) track.route.lift = scan.lift;
  track.finding.through_walls = context_.muffling(scan, context_.listener, track.position, track.body);
  if (!wants_way(track)) {
    // The line that is clear now is where the way round begins, should something come between.
    drop_trial_of(track);
    track.way.points.clear();
    if (!track.is_hidden()) track.way.make_straight(context_.listener, place_in_air(track));
    track.finding.clarity = 0;
    track.clarity_limit = 1;
  }
  return true;
}

void SourceTracer::check_way(Track& track) {
  const SkippedBody skipped{rays_, track.body};
  Way way = track.way;
  const bool is_blocked = !follow_way(way, rays_, context_.listener, place_in_air(track));
  if (rays_.refused()) return;
  const float moved =
      distance(track.way.points[0].at, context_.listener) + distance(track.way.points.back().at, place_in_air(track));
  if (is_blocked || !pull(way) || !way.bends()) {
    cut_way(track);
  } else {
    track.way = way;
  }
  track.clarity_limit = std::min(track.clarity_limit + 0.2F * moved, 1.0F);
  note_way(track);
}

void SourceTracer::cut_way(Track& track) {
  if (track.finding.clarity > 0) {
    track.clarity_limit = track.finding.clarity;
    track.length_when_cut = track.way.length();
  }
  track.way.points.clear();
  track.next_long_route = 0;
}

bool SourceTracer::pull(Way& way) {
  if (!way.is_loose()) return true;
  const float drift = way.drift;
  if (!pull_way(way, rays_, context_.random)) return false;
  if (way.drift < drift) {
    // The graph serves every sound, so its links must not pass through this one's body.
    const SkippedBody skipped{rays_, 0};
    explorer_.learn(way);
  }
  return true;
}

void SourceTracer::seek_way(Track& track) {
  if (!wants_way(track) || trial_owner_ != nullptr) return;
  const SkippedBody skipped{rays_, track.body};
  const float allowance = context_.now >= track.next_long_route ? 1.25F : 1;
  const bool looks_up = track.route.tries % 8 == 0;
  start_trial(track, router_.route(context_.listener, track.position, track.route, track.way,
                                   track.way ? allowance * track.way.length() : endless, context_.now));
  if (!looks_up || trial_owner_ != nullptr) return;
  Way level = track.way;
  if (!level) level.make_straight(context_.listener, place_in_air(track));
  const bool is_detour = level.length() > 1.05F * distance(context_.listener, track.position);
  if (is_detour || !level.bends()) start_trial(track, way_over_the_top(level, rays_));
}

void SourceTracer::start_trial(Track& track, const Way& loose) {
  if (!loose) return;
  trial_ = loose;
  trial_owner_ = &track;
  resume_trial();
}

void SourceTracer::resume_trial() {
  if (trial_owner_ == nullptr) return;
  Track& track = *trial_owner_;
  const SkippedBody skipped{rays_, track.body};
  const bool is_sound = pull(trial_) && trial_.bends();
  if (is_sound && trial_.is_loose() && rays_.refused()) return;
  trial_owner_ = nullptr;
  const auto length_from_here = [&](const Way& way) { return way.length_between(context_.listener, track.position); };
  if (is_sound && (!track.way.bends() || length_from_here(trial_) < length_from_here(track.way) - 0.02F)) {
    track.way = trial_;
    note_way(track);
  } else {
    track.next_long_route = context_.now + 0.5;
  }
}

void SourceTracer::note_way(Track& track) {
  Finding& finding = track.finding;
  finding.clarity = 0;
  if (!track.way.bends()) return;
  const auto& points = track.way.points;
  finding.first_bend = points[1].at;
  finding.last_bend = points[points.size() - 2].at;
  finding.between_bends = track.way.length_between(finding.first_bend, finding.last_bend);
  if (track.way.length() < track.length_when_cut + 0.2F) track.clarity_limit = 1;
  const float bend = std::min(track.way.turning() / half_turn, 1.0F);
  finding.clarity = std::min(std::lerp(clarity_straight_through, clarity_round_u_turn, bend), track.clarity_limit);
}

bool SourceTracer::is_in_another_room(const Track& track) const {
  // Behind a pillar or a crate, the way barely bends.
  constexpr float clarity_past_furniture = 0.8F;
  if (!track.scan.walls.empty() && track.finding.clarity < clarity_past_furniture) return true;
  const auto& points = track.way.points;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto is_crossed = [&](const Doorway& doorway) {
      return doorway.is_crossed_by(points[i - 1].at, points[i].at);
    };
    if (std::ranges::any_of(layout_.doorways, is_crossed)) return true;
  }
  return false;
}

void SourceTracer::find_zone(Track& track) {
  if (!context_.settings.reverb || !is_in_another_room(track)) {
    track.zone = {};
    return;
  }
  const SkippedBody skipped{rays_, track.body};
  const ZoneTicket zone = zones_.join(track.zone, place_in_air(track), track.loudness());
  if (!rays_.refused()) track.zone = zone;
}

}  // namespace knell::acoustics
