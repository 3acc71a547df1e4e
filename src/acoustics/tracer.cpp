#include "acoustics/tracer.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace knell::acoustics {
namespace {

constexpr float jump_distance = 2;      // Metres.
constexpr double review_period = 0.05;  // Seconds.
/// While settling goes on, the budget is so many times larger, and rooms and ways are probed so many times as often.
constexpr int settling_budgets = 2;
constexpr float settling_haste = 8;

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

void Tracer::take_sources(std::span<const AcousticSource> sources, std::span<const std::uint8_t> is_new,
                          bool forgets_ways) {
  active_.clear();
  newcomers_.clear();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const AcousticSource& source = sources[i];
    if (source.transmission) continue;
    if (source.index >= tracks_.size()) tracks_.resize(source.index + 1);
    Track& track = tracks_[source.index];
    const bool has_begun = is_new[i] != 0 || track.last_update != update_;
    if (has_begun || forgets_ways) {
      source_tracer_.drop_trial_of(track);
      track = {};
      track.finding.through_walls = Muffling::of(0);  // Until its walls are known.
    }
    track.is_new = has_begun;
    if (has_begun || must_settle_) newcomers_.push_back(&track);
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
  const bool jumped = has_jumped(listener.position);
  must_settle_ = must_settle_ || jumped;
  context_.now += seconds;
  context_.listener = listener.position;
  context_.rays.set_listener_body(listener.body);
  context_.rays.allow(RayCaster::unlimited);
  context_.rays.next_update();
  // In a level that is merely given anew, each way holds until it is next recast, so that no sound drops out meanwhile.
  take_sources(sources, is_new, jumped || (must_settle_ && context_.settings.settle_at_once));
  if (must_settle_ || !newcomers_.empty()) make_first_checks();
  return std::exchange(must_settle_, false);
}

void Tracer::size_up_search(std::span<Track* const> tracks) {
  search_range_ = 40;
  // Exploring never stops, because that is also how a door that has opened is noticed.
  tries_a_second_ = 300;
  is_any_stuck_ = false;
  for (const Track* track : tracks) {
    if (!track->is_hidden()) continue;
    tries_a_second_ = std::max(tries_a_second_, track->way && context_.now > settled_at_ + 2 ? 750.0F : 2500.0F);
    const float reach = distance(track->position, context_.listener) + (track->way ? 25.0F : 60.0F);
    search_range_ = std::max(search_range_, reach);
    is_any_stuck_ = is_any_stuck_ || !track->way;
  }
}

void Tracer::aim_explorer() { explorer_.set_scene(context_.listener, search_range_, is_any_stuck_, context_.now); }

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

/// What depends on all the sounds changes slowly, and is not worked out in every update.
void Tracer::review_tracks() {
  if (context_.now < next_review_) return;
  next_review_ = context_.now + review_period;
  size_up_search(active_);
  foreground_ = 0;
  if (active_.size() <= foreground_count) return;
  audibilities_.clear();
  for (const Track* track : active_) audibilities_.push_back(track->audibility);
  std::ranges::nth_element(audibilities_, audibilities_.begin() + foreground_count - 1, std::greater{});
  foreground_ = audibilities_[foreground_count - 1];
}

void Tracer::list_due_tracks() {
  due_.clear();
  for (Track* track : active_) {
    const auto lateness = static_cast<float>(context_.now - track->visited_at) / visit_period;
    if (lateness <= 0.95F) continue;
    const float weight = track->audibility >= foreground_ ? 64 : 1 + track->audibility / foreground_;
    due_.push_back({lateness * weight, track});
  }
  // Each visit takes a ray or more, so those past the budget's count need no order.
  const auto served = std::min(due_.size(), static_cast<std::size_t>(context_.rays.left()));
  std::ranges::partial_sort(due_, due_.begin() + static_cast<std::ptrdiff_t>(served), std::greater{}, &Due::urgency);
}

void Tracer::explore(float seconds) {
  // A graph that is still growing gets more.
  const float tries_a_second = tries_a_second_ * std::clamp(50 * explorer_.yield(), 1.0F, 6.0F);
  for (float owed = seconds * tries_a_second; owed > 0 && context_.rays.left() > 8; owed -= 1) explorer_.explore();
}

void Tracer::spend(int budget, float seconds) {
  RayCaster& rays = context_.rays;
  const bool explores = context_.settings.paths && rays.geometry() != nullptr;
  if (rays.geometry() != nullptr) probe_rooms(seconds, budget - budget / (context_.is_settling() ? 3 : 6));
  review_tracks();
  if (explores) {
    aim_explorer();
    explorer_.link_listener(false);
  }
  source_tracer_.resume_trial();
  list_due_tracks();
  const int kept_for_exploring = explores ? budget / 4 : 0;
  for (const Due& due : due_) {
    if (rays.left() <= kept_for_exploring) break;
    source_tracer_.visit(*due.track, due.track->audibility >= foreground_);
  }
  if (explores) explore(seconds);
}

int Tracer::work() {
  const float seconds = std::min(static_cast<float>(context_.now - std::exchange(worked_at_, context_.now)), 0.25F);
  const bool is_settling = context_.is_settling() && context_.now > settled_at_;
  const int budget = std::min(context_.settings.ray_budget, RayCaster::unlimited / settling_budgets);
  const int allowance = is_settling ? settling_budgets * budget : budget;
  context_.rays.allow(allowance);
  spend(allowance, is_settling ? settling_haste * seconds : seconds);
  const int spent = allowance - context_.rays.left();
  context_.rays.allow(RayCaster::unlimited);
  if (is_settling) --context_.updates_to_settle;
  return std::min(spent, budget);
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

Track Tracer::with_fresh_walls(Track track) {
  if (track.way.bends() || track.finding.through_walls.gain == 0) source_tracer_.check_walls(track);
  return track;
}

}  // namespace knell::acoustics
