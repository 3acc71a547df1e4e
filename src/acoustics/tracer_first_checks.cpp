// The tracer's work outside the budget: settling, and each new sound's first check. Unless it may settle at once, all
// but a new sound's walls is held to a few budgets' worth of rays, and the updates that follow make up the rest.

#include <algorithm>
#include <functional>

#include "acoustics/tracer.hpp"

namespace knell::acoustics {
namespace {

constexpr int probes_to_settle_zone = 3;
constexpr std::uint64_t rays_to_recheck_walls = 2048;
/// The second round finds doors that the first slipped past.
constexpr int probes_to_sketch_room = 1, rounds_to_sketch = 2;
/// Enough, at the default budget, for as many rays as settling at once takes.
constexpr int updates_to_settle = 60;
/// Likewise for the search from a new place.
constexpr int updates_to_search = 6;

}  // namespace

void Tracer::make_first_checks() {
  source_tracer_.resume_trial();
  std::ranges::sort(newcomers_, std::greater{}, [](const Track* track) { return track->audibility; });
  check_first_walls();
  if (must_settle_) settle();
  if (!must_settle_ || !context_.settings.settle_at_once) seek_first_ways();
  find_first_zones();
  for (Track* track : newcomers_) {
    // Sounds that start together are spread out, so that their checks do not all fall due in one update.
    track->visited_at -= context_.random.uniform(0, visit_period);
    track->visits = context_.random.below(8);
  }
}

/// After a jump in a tangled level, the quietest of the sounds that were playing fade in as the budget comes to them.
void Tracer::check_first_walls() {
  const std::uint64_t enough = context_.rays.total() + rays_to_recheck_walls;
  for (Track* track : newcomers_) {
    const bool may_wait = !track->is_new && !context_.settings.settle_at_once;
    if (!may_wait || context_.rays.total() < enough) source_tracer_.check_walls(*track);
  }
}

void Tracer::settle() {
  RayCaster& rays = context_.rays;
  const bool at_once = context_.settings.settle_at_once;
  context_.updates_to_settle = at_once || rays.geometry() == nullptr ? 0 : updates_to_settle;
  if (rays.geometry() == nullptr) return;
  settled_at_ = next_review_ = context_.now;
  surroundings_.settle(rays, context_.surfaces, context_.listener, at_once ? rounds_to_settle : rounds_to_sketch);
  room_.settle(rays, context_.surfaces, context_.random, context_.listener, layout().doorways,
               at_once ? probes_to_settle_room : probes_to_sketch_room);
  if (at_once) {
    find_ways(std::span{newcomers_}.first(std::min<std::size_t>(newcomers_.size(), 512)));
  } else if (context_.settings.paths) {
    aim_explorer();
    explorer_.link_listener(true);
  }
}

/// Explores until little is left to find, and for longer while a sound has no way.
void Tracer::find_ways(std::span<Track* const> tracks) {
  if (!context_.settings.paths || context_.rays.geometry() == nullptr) return;
  const auto seek_afresh = [this](Track* track) {
    track->route.tries = 0;
    track->next_long_route = 0;
    source_tracer_.seek_way(*track);
  };
  for (int round = 0; round < 12 || (round < 32 && explorer_.yield() > 0.02F); ++round) {
    size_up_search(tracks);
    aim_explorer();
    explorer_.link_listener(true);
    for (int i = 0; i < 300; ++i) explorer_.explore();
    const bool is_early = round < 5 && explorer_.yield() > 0.03F;
    if (is_early) continue;
    for (Track* track : tracks) {
      if (track->is_stuck()) seek_afresh(track);
    }
    if (std::ranges::none_of(tracks, &Track::is_stuck)) break;
  }
  explorer_.link_listener(true);
  std::ranges::for_each(tracks, seek_afresh);
}

/// A burst of new sounds, such as a wall collapsing, must not stall the game: the quieter ones wait for the budget.
void Tracer::seek_first_ways() {
  RayCaster& rays = context_.rays;
  if (!context_.settings.settle_at_once) rays.allow(context_.settings.ray_budget);
  for (Track* track : foreground_newcomers()) {
    if (rays.refused()) break;
    source_tracer_.seek_way(*track);
    if (!must_settle_) search_from_new_place(*track);
  }
  rays.allow(RayCaster::unlimited);
}

/// A short sound in a place that the graph has not reached would be over before its way was found. The search is
/// brief and rare, and is not made again in a place that rays have already tried to leave.
void Tracer::search_from_new_place(Track& track) {
  AirGraph& graph = explorer_.graph();
  const bool is_new_place = track.route.node < graph.size() && graph[track.route.node].rays < 16;
  if (!track.is_stuck() || !is_new_place || context_.now < next_search_) return;
  next_search_ = context_.now + 1;
  size_up_search(active_);
  aim_explorer();
  for (int round = 0; round < 8 && track.is_stuck() && !context_.rays.refused(); ++round) {
    for (int i = 0; i < 150 && !context_.rays.refused(); ++i) explorer_.explore();
    source_tracer_.seek_way(track);
  }
  if (context_.rays.refused()) context_.updates_to_settle = std::max(context_.updates_to_settle, updates_to_search);
}

void Tracer::find_first_zones() {
  const bool at_once = context_.settings.settle_at_once;
  // The update that starts to settle has enough to do, and those after it measure rooms in haste.
  if (must_settle_ && !at_once) return;
  int zones_to_measure = must_settle_ ? 8 : at_once ? 2 : 1;
  for (Track* track : at_once ? std::span{newcomers_} : foreground_newcomers()) {
    source_tracer_.find_zone(*track);
    if (zones_to_measure > 0 && zones_.measure_now(track->zone, at_once ? probes_to_settle_zone : 1))
      --zones_to_measure;
  }
}

}  // namespace knell::acoustics
