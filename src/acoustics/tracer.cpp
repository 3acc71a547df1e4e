#include "acoustics/tracer.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace knell::acoustics {
namespace {

constexpr float visit_period = 0.1F;  // Seconds.
constexpr float jump_distance = 2;    // Metres.
constexpr std::size_t foreground_count = 32;
constexpr int probes_to_settle_room = 20, probes_to_settle_zone = 3, rounds_to_settle = 6;

void sort_by_audibility(std::span<Track*> tracks) {
  std::ranges::sort(tracks, std::greater{}, [](const Track* track) { return track->audibility; });
}

}  // namespace

Tracer::Tracer(std::size_t capacity, std::uint64_t seed, const Space& space, const MaterialTable& materials)
    : context_{RayCaster{space}, Surfaces{materials}, Random{seed ^ 0x61636f7573746963U}} {
  tracks_.reserve(capacity);
  active_.reserve(capacity);
  newcomers_.reserve(capacity);
  due_.reserve(capacity);
  audibilities_.reserve(capacity);
}

void Tracer::reset() {
  explorer_.clear();
  zones_.clear();
  room_ = {};
  surroundings_ = {};
  must_settle_ = true;
}

const Track* Tracer::track(std::uint32_t index) const {
  return index < tracks_.size() && tracks_[index].last_update == update_ ? &tracks_[index] : nullptr;
}

bool Tracer::has_jumped(Vec3 listener) {
  // A listener that is merely very fast takes much the same step each time, and must not settle in every update.
  const Vec3 step = listener - context_.listener;
  const bool is_sudden = length(step) > jump_distance && distance(step, last_step_) > length(step) / 2;
  last_step_ = must_settle_ ? Vec3{} : step;
  return is_sudden;
}

void Tracer::take_sources(std::span<const AcousticSource> sources, std::span<const std::uint8_t> is_new) {
  active_.clear();
  newcomers_.clear();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const AcousticSource& source = sources[i];
    if (source.transmission) continue;
    if (source.index >= tracks_.size()) tracks_.resize(source.index + 1);
    Track& track = tracks_[source.index];
    if (is_new[i] != 0 || track.last_update != update_ || must_settle_) {
      source_tracer_.drop_trial_of(track);
      track = {};
      newcomers_.push_back(&track);
    }
    track.position = source.position;
    track.audibility = source.audibility;
    track.body = source.body;
    track.last_update = update_ + 1;
    active_.push_back(&track);
  }
  ++update_;
}

bool Tracer::begin_update(float seconds, const AcousticListener& listener, std::span<const AcousticSource> sources,
                          std::span<const std::uint8_t> is_new) {
  must_settle_ = has_jumped(listener.position) || must_settle_;
  context_.now += seconds;
  context_.listener = listener.position;
  context_.rays.set_listener_body(listener.body);
  context_.rays.allow(RayCaster::unlimited);
  context_.rays.next_update();
  take_sources(sources, is_new);
  if (must_settle_ || !newcomers_.empty()) {
    source_tracer_.resume_trial();
    sort_by_audibility(newcomers_);
    for (Track* track : newcomers_) source_tracer_.check_walls(*track);
    if (must_settle_) settle();
    check_newcomers();
  }
  return std::exchange(must_settle_, false);
}

void Tracer::settle() {
  RayCaster& rays = context_.rays;
  if (rays.geometry() == nullptr) return;
  settled_at_ = context_.now;
  surroundings_.settle(rays, context_.surfaces, context_.listener, rounds_to_settle);
  room_.settle(rays, context_.surfaces, context_.random, context_.listener, layout().doorways, probes_to_settle_room);
  find_ways(std::span{newcomers_}.first(std::min<std::size_t>(newcomers_.size(), 512)));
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
    aim_explorer(tracks);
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

/// A short sound in a place that the graph has not reached would be over before its way was found. The search is
/// brief and rare, and is not made again in a place that rays have already tried to leave.
void Tracer::search_from_new_place(Track& track) {
  AirGraph& graph = explorer_.graph();
  const bool is_new_place = track.route.node < graph.size() && graph[track.route.node].rays < 16;
  if (!track.is_stuck() || !is_new_place || context_.now < next_search_) return;
  next_search_ = context_.now + 1;
  aim_explorer(active_);
  for (int round = 0; round < 8 && track.is_stuck(); ++round) {
    for (int i = 0; i < 150; ++i) explorer_.explore();
    source_tracer_.seek_way(track);
  }
}

/// A burst of new sounds, such as a wall collapsing, must not stall the game: the quieter ones wait for the budget.
void Tracer::check_newcomers() {
  const std::size_t most_ways = must_settle_ ? 0 : foreground_count;
  int zones_to_measure = must_settle_ ? 8 : 2;
  for (std::size_t i = 0; i < newcomers_.size(); ++i) {
    Track& track = *newcomers_[i];
    if (i < most_ways) {
      source_tracer_.seek_way(track);
      search_from_new_place(track);
    }
    source_tracer_.find_zone(track);
    if (zones_to_measure > 0 && zones_.measure_now(track.zone, probes_to_settle_zone)) --zones_to_measure;
    // Sounds that start together are spread out, so that their checks do not all fall due in one update.
    track.visited_at -= context_.random.uniform(0, visit_period);
    track.visits = context_.random.below(8);
  }
}

void Tracer::aim_explorer(std::span<Track* const> tracks) {
  float range = 40;
  // Exploring never stops, because that is also how a door that has opened is noticed.
  tries_a_second_ = 300;
  for (const Track* track : tracks) {
    if (!track->is_hidden()) continue;
    tries_a_second_ = std::max(tries_a_second_, track->way && context_.now > settled_at_ + 2 ? 750.0F : 2500.0F);
    range = std::max(range, distance(track->position, context_.listener) + (track->way ? 25.0F : 60.0F));
  }
  explorer_.set_scene(context_.listener, range, std::ranges::any_of(tracks, &Track::is_stuck), context_.now);
}

void Tracer::probe_rooms(float seconds, int rays_to_leave) {
  RayCaster& rays = context_.rays;
  const auto may_take = [&](int count) { return [&, count] { return rays.left() > std::max(rays_to_leave, count); }; };
  // Passing the listener's own body can take more rays than one.
  const auto may_bounce = may_take(4), may_look = may_take(Surroundings::most_rays_a_step);
  surroundings_pace_.run(
      seconds, 560, [&] { return surroundings_.step(rays, context_.surfaces, context_.listener); }, may_look);
  const int share = std::max(rays.left() - rays_to_leave, 0) / 3;
  for (int i = std::min(static_cast<int>(std::ceil(seconds * 3600)), share); i > 0 && may_look(); --i) {
    if (!zones_.step(context_.now)) break;
  }
  // With the reverb off, the room is still wanted for descriptions.
  room_pace_.run(
      seconds, context_.settings.reverb ? 4200 : 1000,
      [&] { return room_.step(rays, context_.surfaces, context_.random, context_.listener, layout().doorways); },
      may_bounce);
}

void Tracer::list_due_tracks() {
  float foreground = 0;
  if (active_.size() > foreground_count) {
    audibilities_.clear();
    for (const Track* track : active_) audibilities_.push_back(track->audibility);
    std::ranges::nth_element(audibilities_, audibilities_.begin() + foreground_count - 1, std::greater{});
    foreground = audibilities_[foreground_count - 1];
  }
  due_.clear();
  for (Track* track : active_) {
    const auto lateness = static_cast<float>(context_.now - track->visited_at) / visit_period;
    const float weight = track->audibility >= foreground ? 64 : 1 + track->audibility / foreground;
    if (lateness > 0.95F) due_.push_back({lateness * weight, track});
  }
  // Each visit takes a ray or more, so those past the budget's count need no order.
  const auto served = std::min(due_.size(), static_cast<std::size_t>(context_.settings.ray_budget));
  std::ranges::partial_sort(due_, due_.begin() + static_cast<std::ptrdiff_t>(served), std::greater{}, &Due::urgency);
}

void Tracer::explore(float seconds) {
  // A graph that is still growing gets more.
  const float tries_a_second = tries_a_second_ * std::clamp(50 * explorer_.yield(), 1.0F, 6.0F);
  for (float owed = seconds * tries_a_second; owed > 0 && context_.rays.left() > 8; owed -= 1) explorer_.explore();
}

int Tracer::work() {
  RayCaster& rays = context_.rays;
  const float seconds = std::min(static_cast<float>(context_.now - std::exchange(worked_at_, context_.now)), 0.25F);
  const int budget = context_.settings.ray_budget;
  const bool explores = context_.settings.paths && rays.geometry() != nullptr;
  rays.allow(budget);
  if (rays.geometry() != nullptr) probe_rooms(seconds, budget - budget / 6);
  if (explores) {
    aim_explorer(active_);
    explorer_.link_listener(false);
  }
  source_tracer_.resume_trial();
  list_due_tracks();
  const int kept_for_exploring = explores ? budget / 4 : 0;
  for (const Due& due : due_) {
    if (rays.left() <= kept_for_exploring) break;
    source_tracer_.visit(*due.track);
  }
  if (explores) explore(seconds);
  const int spent = budget - rays.left();
  rays.allow(RayCaster::unlimited);
  return spent;
}

void Tracer::end_update(float seconds) {
  for (const Track* track : active_) zones_.add_loudness(track->zone, track->loudness());
  zones_.share_out_slots(seconds);
  for (Track* track : active_) track->finding.room_slot = zones_.slot_of(track->zone);
}

Track Tracer::trace(Vec3 position, BodyId body, bool thorough) {
  Track track{.position = position, .body = body};
  source_tracer_.resume_trial();
  source_tracer_.check_walls(track);
  if (!track.is_hidden()) return track;
  const std::array<Track*, 1> only{&track};
  for (int pass = 0; thorough && pass < 3 && (pass == 0 || track.way); ++pass) find_ways(only);
  source_tracer_.seek_way(track);
  return track;
}

RoomFigures Tracer::measure_room_at(Vec3 position, BodyId body) {
  DecayMeter meter;
  // Its own generator keeps the answer the same whatever was asked before.
  Random random;
  context_.rays.swap_source_body(body);
  Surroundings around;
  around.settle(context_.rays, context_.surfaces, position, rounds_to_settle);
  meter.settle(context_.rays, context_.surfaces, random, position, around.layout().doorways, probes_to_settle_room);
  context_.rays.swap_source_body(0);
  return meter.figures();
}

}  // namespace knell::acoustics
