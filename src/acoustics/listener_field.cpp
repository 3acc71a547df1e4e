#include "acoustics/listener_field.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "acoustics/finding.hpp"

namespace knell::acoustics {
namespace {

constexpr float probe_period = 0.25F;  // Seconds.
/// The second round finds doors that the first slipped past.
constexpr int rounds_to_sketch = 2;
constexpr int probes_after_a_change = 8;
/// The whole view is cast anew in so many metres of walking, or so many seconds of waiting.
constexpr float view_metres = 0.9F, view_seconds = 0.4F;
constexpr float first_seconds = 0.01F, clear_seconds = 0.05F;

/// The regularised lower incomplete gamma function: the share of a gamma distribution that is below `x`.
float gamma_share_below(float shape, float x) {
  if (x > shape + 14) return 1;
  float term = 1, sum = 1;
  for (float next = shape + 1; term > 1e-3F * sum; next += 1) {
    term *= x / next;
    sum += term;
  }
  // Stirling's series for Γ(shape + 1), taken two steps up so that it holds for small shapes too.
  const float high = shape + 2;
  const float log_gamma =
      (high + 0.5F) * std::log(high) - high + 0.9189385F + 1 / (12 * high) - std::log(high * (shape + 1));
  return std::min(sum * std::exp(shape * std::log(x) - x - log_gamma), 1.0F);
}

}  // namespace

template <class Step, class MayGoOn>
void ListenerField::Pace::run(float seconds, float steps_a_second, Step step, MayGoOn may_go_on) {
  age += seconds;
  if (is_finished && (age < probe_period || owed == 0)) return;
  if (std::exchange(is_finished, false)) age = seconds;
  for (float due = seconds * steps_a_second; due > 0 && !is_finished && may_go_on(); due -= 1) is_finished = step();
  if (is_finished) owed = std::max(owed - 1, 0);
}

RayCaster& ListenerField::rays() const {
  level_->rays.set_listener_body(body_);
  return level_->rays;
}

void ListenerField::restart(Level& level) {
  level_ = &level;
  restarted_at_ = now_;
  view_.forget();
  placing_.clear();
  is_linked_ = is_solved_ = false;
  views_owed_ = static_cast<float>(View::ray_count) / 8;
  lit_.fill({});
  field_.fill({});
}

void ListenerField::move_to(Vec3 position, BodyId body, double now) {
  is_walking_ = position != position_;
  position_ = position;
  body_ = body;
  now_ = now;
}

void ListenerField::link_to_graph(bool afresh) {
  const Placing placing = level_->cells.place(position_);
  if (rays().refused()) return;
  placing_ = placing;
  router_.move_to(position_, level_->graph, rays(), afresh);
  if (rays().refused()) return;
  is_linked_ = true;
  must_link_ = false;
  linked_at_ = now_;
  linked_revision_ = level_->graph.revision();
  if (now_ >= listed_at_ + probe_period || afresh) list_hatches();
}

void ListenerField::list_hatches() {
  constexpr float furthest = 25, least_size = 0.35F;  // Metres.
  constexpr int most_tried = 24;
  RayCaster& caster = rays();
  Doorways found;
  int tried = 0;
  for (const Opening& opening : level_->openings.slots()) {
    const auto [middle, normal, across, along, width, height] = opening;
    const float rise = std::abs(along.y) * height + std::abs(across.y) * width;
    const bool is_at_ear_height = std::abs(middle.y - position_.y) < rise / 2;
    if (std::min(width, height) < least_size || is_at_ear_height ||
        distance_squared(middle, position_) > squared(furthest))
      continue;
    const float breadth = std::abs(along.y) > 0.7F    ? width
                          : std::abs(across.y) > 0.7F ? height
                                                      : std::max(width, height);
    if (++tried > most_tried) break;
    if (caster.sees(position_, middle)) found.push_back({middle, facing(normal, middle - position_), breadth});
  }
  if (caster.refused()) return;
  hatches_ = found;
  listed_at_ = now_;
}

void ListenerField::look(float seconds, bool in_haste, int rays_to_leave) {
  RayCaster& caster = rays();
  for (const Box& box : level_->changes()) {
    must_link_ = true;
    if (view_.outdate(box)) room_pace_.owed = std::max(room_pace_.owed, probes_after_a_change);
    if (distance_squared(box.nearest_to(position_), position_) >= squared(40)) continue;
    surroundings_pace_.owed = probes_after_a_change;
    // The ground before a door belongs to a cell of the room behind it only while the door is open.
    view_.outdate();
  }
  const float moved = distance(viewed_from_, position_);
  if (moved > 0.002F || level_->is_blind() || roster_ != level_->cells.roster()) view_.outdate();
  if (moved > 0.002F) viewed_from_ = position_;
  roster_ = level_->cells.roster();

  const bool has_news = must_link_ || linked_revision_ != level_->graph.revision() || level_->is_blind();
  const float strayed = distance(router_.origin(), position_);
  const bool is_due = strayed > 0.25F || (now_ - linked_at_ > (in_haste ? 0.03 : 0.2) && (has_news || strayed > 0.02F));
  if (!is_linked_ || is_due) link_to_graph(!is_linked_ || strayed > 1 || linked_revision_ != level_->graph.revision());

  const float share = std::max(moved > 0.002F ? moved / view_metres : 0, seconds / view_seconds *
                                                                             (in_haste         ? 6.0F
                                                                              : moved > 0.002F ? 0.5F
                                                                                               : 1));
  views_owed_ = std::min(views_owed_ + share * View::ray_count, 0.4F * View::ray_count);
  view_.cast(position_, static_cast<std::size_t>(views_owed_), rays_to_leave, level_->cells, caster);
  views_owed_ -= std::floor(views_owed_);
  if (meter_.doubt(view_.take_upheaval())) room_pace_ = {.owed = probes_to_settle_room};
}

void ListenerField::look_at_once() {
  view_.outdate();
  view_.cast(position_, View::ray_count, 0, level_->cells, rays());
  viewed_from_ = position_;
  roster_ = level_->cells.roster();
  link_to_graph(true);
}

void ListenerField::measure_room(bool thoroughly) {
  probed_from_ = position_;
  surroundings_.settle(rays(), position_, thoroughly ? rounds_to_settle : rounds_to_sketch);
  if (thoroughly) {
    // A live game goes on probing as it moves, but a recording may never.
    meter_.settle(rays(), level_->random, position_, layout().doorways, 2 * probes_to_settle_room);
  } else {
    meter_.sketch(rays(), level_->random, position_, layout().doorways);
  }
  room_pace_ = {.is_finished = thoroughly, .owed = thoroughly ? 0 : probes_to_settle_room};
  surroundings_pace_ = {.is_finished = true, .owed = thoroughly ? 0 : rounds_to_settle};
}

void ListenerField::probe_room(float seconds, int rays_to_leave) {
  RayCaster& caster = rays();
  if (level_->is_blind() || distance(probed_from_, position_) > 0.25F) {
    probed_from_ = position_;
    for (Pace* pace : {&room_pace_, &surroundings_pace_}) pace->owed = std::max(pace->owed, probes_after_a_change);
  }
  const auto may_take = [&](int count) {
    return [&, count] { return caster.left() > std::max(rays_to_leave, count); };
  };
  surroundings_pace_.run(
      seconds, 560, [&] { return surroundings_.step(caster, position_); }, may_take(Surroundings::most_rays_a_step));
  // A room's decay is much the same all over it. Passing the listener's own body can take more rays than one.
  room_pace_.run(
      seconds * (is_walking_ && meter_.knows_room(position_, layout().doorways) ? 0.4F : 1), 4200,
      [&] { return meter_.step(caster, level_->random, position_, layout().doorways); }, may_take(4));
}

void ListenerField::fill_octaves() {
  const Exchange& exchange = level_->exchange;
  for (std::size_t cell = 0; cell < exchange.cell_count(); ++cell) {
    const Flux flux = exchange.reverberation_of(static_cast<NodeId>(cell), lit_, field_);
    for (Octave* octave : {&middle_, &treble_}) octave->cells[cell] = std::max(flux.lanes[octave->band], 0.0F);
  }
  for (Octave* octave : {&middle_, &treble_}) exchange.crossings().look_beyond(octave->cells, octave->beyond);
}

void ListenerField::solve(int sweeps, bool physical) {
  const Exchange& exchange = level_->exchange;
  if (view_.sum_up(level_->graph, lit_)) {
    is_solved_ = false;
    ++views_;
    carrier_.watch(view().parts, *level_->rays.geometry(), level_->rays.space());
  }
  is_solved_ = std::exchange(digested_, level_->digested()) == level_->digested() && is_solved_;
  if (!is_solved_) {
    for (; sweeps > 0 && !is_solved_; --sweeps) is_solved_ = exchange.sweep(lit_, field_) < 0.0004F;
    fill_octaves();
  }

  ++solution_;
  physical_ = physical;
  liveness_ = placing_.empty() ? Liveness{} : exchange.liveness(placing_[0].cell);
  held_down_ = 1;
  Liveness here = liveness_;
  here.held_down = 1;
  own_ = reverberation_of(exchange.reverberation_at_origin(lit_, field_), 0, here, 1);
  held_down_ = physical ? 1 : share_kept_for_play(own_.energy, own_.rt60);
  for (float& energy : own_.energy) energy *= held_down_;
}

/// The path lengths after the first arrival are taken to follow a gamma distribution with the flux's mean and variance.
Reverberation ListenerField::reverberation_of(const Flux& flux, float first_arrival, const Liveness& there,
                                              float in_same_room) const {
  const float energy = flux.energy();
  if (energy < 1e-12F) return {};
  const float mean = std::max(flux.lanes[Flux::first_moment] / energy, 0.1F),
              second = 2 * flux.lanes[Flux::second_moment] / energy;
  const float variance = std::clamp(second - squared(mean), squared(0.15F * mean), squared(4 * mean)),
              deviation = std::sqrt(variance);
  const float skew = 6 * flux.lanes[Flux::third_moment] / energy - 3 * mean * second + 2 * squared(mean) * mean;
  const float late_scale = std::clamp(skew / (2 * variance), 0.4F * deviation, 2 * deviation);
  const float after = std::max(mean - first_arrival, 0.6F * deviation);
  const float shape = std::clamp(squared(after) / variance, 0.5F, 12.0F), scale = after / shape;
  const float early = gamma_share_below(shape, first_seconds * speed_of_sound / scale);
  const float clear = gamma_share_below(shape, clear_seconds * speed_of_sound / scale);

  // A faint, long ring from a livelier room must not draw out all of this one's. Nor must a cell that happens to lie
  // before a door, and so is heard early, cut short the ring of another room.
  const float diffuse_rt60 =
      std::max(nepers_in_60_db * std::min(std::sqrt(deviation * late_scale), 1.25F * after) / speed_of_sound,
               0.9F * (1 - in_same_room) * there.rt60[band_1khz]);
  // Cells take every wall as rough. The probe's rays know better, for the listener's own room.
  const Bands& probed = room().rt60;
  const float ratio = probed[band_1khz] / diffuse_rt60;
  // Far more than that is of some other room, except at first, when the cells have not yet found all of this one.
  const bool is_elsewhere = ratio > 3.5F && now_ > restarted_at_ + probe_period;
  const float trust = in_same_room * (is_elsewhere ? 0 : smoothstep((ratio - 0.35F) / 0.25F));
  const Bands& livelier = there.rt60[band_1khz] > liveness_.rt60[band_1khz] ? there.rt60 : liveness_.rt60;
  const float kept = physical_ ? 1 : std::min(held_down_, there.held_down);

  Reverberation found{.direction = flux.direction() / energy, .early = early * energy};
  for (std::size_t band = 0; band < band_count; ++band) {
    const float diffuse = diffuse_rt60 * (livelier[band] + 1e-3F) / (livelier[band_1khz] + 1e-3F);
    found.rt60[band] = std::clamp(diffuse + trust * (probed[band] - diffuse), 0.02F, 60.0F);
    found.energy[band] = std::max(flux.lanes[band], 0.0F) * (1 - early) * kept;
  }
  const float after_clear = std::max(1 - clear, 1e-4F) / std::max(1 - early, 1e-4F);
  found.onset = std::clamp(clear_seconds + found.rt60[band_1khz] / nepers_in_60_db * std::log(after_clear),
                           first_seconds, clear_seconds);
  found.direction = found.direction / std::max(length(found.direction), 1.0F);
  return found;
}

float ListenerField::steadied(float energy, const Portal& portal, Vec3 source, NodeId cell) const {
  const Liveness& there = level_->exchange.liveness(cell);
  const float kept = physical_ ? 1 : std::min(held_down_, there.held_down);
  const PortalSide here{position_, (own_.energy[band_1khz] / held_down_ + own_.early), view().enclosure};
  return kept * steadied_by_portal(energy / kept, portal, here, {source, there.energy[band_1khz], there.enclosure});
}

const Reverberation& ListenerField::reverberation(NodeId cell) {
  Cached& cached = reverberations_[cell];
  if (std::exchange(cached.solution, solution_) == solution_) return cached.value;
  if (!level_->graph.has(cell)) return cached.value = {};
  const Vec3 centre = level_->graph.position(cell);
  const float straight = distance(centre, position_), route = router_.cost(cell);
  const Liveness& there = level_->exchange.liveness(cell);
  const float in_same_room = leaves_room(layout().doorways, position_, centre)
                                 ? 0
                                 : (1 - smoothstep((route - 1.15F * straight - 0.5F) / 2)) *
                                       (1 - std::abs(there.indoors - view().cover.indoors()));
  // Routes over the graph are a little longer than the way itself.
  const float first_arrival = route < endless ? std::max(0.93F * route, straight) : straight;
  const Flux flux = level_->exchange.reverberation_at(cell, lit_, field_);
  std::copy_n(flux.lanes.begin(), band_count, cached.arriving.begin());
  return cached.value = reverberation_of(flux, first_arrival, there, in_same_room);
}

float ListenerField::energy_from(const Placing& placing, const Outlook& outlook, const Octave& octave) {
  const Crossings& crossings = level_->exchange.crossings();
  return blend(placing, [&](NodeId cell) {
    const float energy = reverberation(cell).energy[octave.band],
                at_centre = reverberations_[cell].arriving[octave.band];
    if (energy == 0 || outlook.empty()) return energy;
    return energy / at_centre * crossings.reflected_at(outlook, cell, at_centre, octave.cells, octave.beyond);
  });
}

}  // namespace knell::acoustics
