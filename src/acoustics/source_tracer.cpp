#include "acoustics/source_tracer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace knell::acoustics {
namespace {

constexpr int looks_a_visit = 4, looks_at_first = 24, routes_a_visit = 4;
/// A winding way is tried against a rival only with so many rays to spare, and once in so many seconds for a listener
/// and for a sound.
constexpr int rays_for_a_rival = 300;
constexpr double rival_period = 0.04, own_rival_period = 0.5;

}  // namespace

float gain_over_inverse_law(const DistanceCurve& curve, float length, float amplitude) {
  return std::min(std::max(length, curve.min_distance < 1 ? curve.min_distance : 1) * curve.gain(length),
                  std::max(1 / (amplitude + 1e-9F), 1.0F));
}

bool SourceTracer::check_walls(TracedSound& sound) {
  RayCaster& rays = field_.rays();
  const SkippedBody skipped{rays, sound.body};
  const Vec3 listener = field_.position();
  const bool has_moved = sound.visits == 0 || sound.position != sound.visited_to || sound.visits % 8 == 0;
  const Vec3 off_ground = has_moved || sound.lift != Vec3{} ? lift_from_ground(rays, sound.position) : Vec3{};
  const WallScan scan = scan_walls(rays, listener, sound.position + off_ground);
  if (rays.refused()) return false;
  sound.scan = scan;
  sound.lift = off_ground + scan.lift;
  sound.walls = transmission_along(scan, listener, sound.position, sound.body, rays, context_.wall_query,
                                   context_.settings.physical);
  if (!wants_way(sound)) {
    // The line that is clear now is where the way round begins, should something come between.
    drop_trial_of(sound);
    sound.way.points.clear();
    if (!sound.is_hidden()) sound.way.make_straight(listener, sound.in_air());
  }
  if (sound.visits == 0) {
    sound.length = distance(listener, sound.position);
    weigh_first_arrival(sound.finding, {}, sound.walls, scan, sound.length, rays.surfaces(), context_.settings);
  }
  return true;
}

void SourceTracer::visit(TracedSound& sound) {
  RayCaster& rays = field_.rays();
  const SkippedBody skipped{rays, sound.body};
  // Every other visit to a faint sound that stays round a corner only keeps its way true.
  const bool is_brief = sound.is_faint && sound.visits_owed == 0 && sound.way.bends() &&
                        sound.visited_at >= field_.level().changed_at() && !context_.wall_query;
  if (is_brief) {
    check_way(sound);
    if (sound.way) seek_way(sound);
    if (rays.refused()) return;
    if (sound.way && sound.visits_owed == 0) {
      sound.bend = sound.way.points[1].at;
      end_visit(sound);
      sound.visits_owed = 1;
      return;
    }
  }
  const bool was_hidden = sound.is_hidden();
  if (!check_walls(sound)) return;
  if (wants_way(sound)) {
    if (sound.way) check_way(sound);
    if (!sound.way || !was_hidden || sound.visits % 2 == 1 || !sound.is_detailed) seek_way(sound);
  }
  if (sound.is_detailed) look_for_edges(sound, looks_a_visit);
  place(sound);
  weigh(sound);
}

void SourceTracer::check_first(TracedSound& sound) {
  const SkippedBody skipped{field_.rays(), sound.body};
  if (wants_way(sound) && sound.way) check_way(sound);
  sound.route.tries = 0;
  sound.next_long_route = 0;
  seek_way(sound);
  if (sound.is_detailed) look_for_edges(sound, looks_at_first);
  weigh(sound);
}

void SourceTracer::place(TracedSound& sound) {
  Level& level = field_.level();
  const bool holds = !sound.placing.empty() && sound.placed_roster == level.cells.roster() && sound.visits % 8 != 7 &&
                     distance_squared(sound.placed_at, sound.position) < squared(sound.is_detailed ? 0.2F : 0.7F);
  if (holds || level.rays.geometry() == nullptr) return;
  const SkippedBody skipped{field_.rays(), sound.body};
  const Placing placing = level.cells.place(sound.in_air(), sound.body != 0);
  const Outlook outlook = sound.is_faint ? Outlook{} : level.cells.look_out(sound.in_air(), placing);
  if (level.rays.refused()) return;
  sound.placing = placing;
  sound.outlook = outlook;
  sound.placed_at = sound.position;
  sound.placed_roster = level.cells.roster();
}

void SourceTracer::weigh(TracedSound& sound) {
  RayCaster& rays = field_.rays();
  Level& level = field_.level();
  const Vec3 listener = field_.position(), source = sound.in_air();
  AirArrival air;
  if (context_.settings.paths && rays.geometry() != nullptr) {
    level.edges.measure_bends(sound.way, rays);
    if (sound.is_hidden() && !sound.way.bends()) {
      const bool may_graze = sound.scan.walls.size() == 1;
      sound.way = may_graze ? way_past_grazed_edge(listener, source, sound.scan.first_met, rays) : Way{};
    }
    air = level.diffraction.arrival(listener, source, sound.way, sound.curve, field_.view().mirrors,
                                    sound.is_detailed ? &rays : nullptr);
  }
  if (rays.refused()) return;
  if (sound.way.bends() && air.length == 0) {
    // It went through a crack.
    sound.way.points.clear();
    sound.next_long_route = 0;
  }
  const float straight = distance(listener, source);
  const Bands before = sound.finding.bands;
  weigh_first_arrival(sound.finding, air, sound.walls, sound.scan, straight, rays.surfaces(), context_.settings);
  const auto holds = [&](std::size_t band) {
    return std::abs(sound.finding.bands[band] - before[band]) <= 0.04F * before[band];
  };
  const bool is_calm =
      holds(1) && holds(5) && (!sound.is_hidden() || distance_squared(sound.bend, air.bend) < squared(0.1F));
  sound.calm = is_calm ? std::min<std::uint8_t>(sound.calm + 1, TracedSound::most_calm) : 0;
  sound.bend = air.bend;
  sound.length = std::max(air.length, straight);
  sound.portal = air.portal;
  sound.finding.nearer = 0;
  sound.finding.swerve =
      air.spread > 0 && !sound.is_hidden() ? normalized(air.bend - listener) - normalized(source - listener) : Vec3{};
  ++sound.visits;
  if (sound.visits_owed > 0) --sound.visits_owed;
  if (air.narrowest.may_be_more) sound.visits_owed = std::max<std::uint8_t>(sound.visits_owed, 1);
  end_visit(sound);
}

void SourceTracer::end_visit(TracedSound& sound) const {
  sound.visited_at = context_.now;
  sound.visited_from = field_.position();
  sound.visited_to = sound.position;
  sound.visited_revision = field_.revision();
}

/// Edges are found where a way bends. Those that it only passes near, or that lead to other ways, take some looking
/// for.
void SourceTracer::look_for_edges(const TracedSound& sound, int count) {
  RayCaster& rays = field_.rays();
  if (!context_.settings.paths || rays.geometry() == nullptr) return;
  Level& level = field_.level();
  const Vec3 listener = field_.position(), source = sound.in_air(), along = normalized(source - listener);
  const Vec3 side = sideways(along), up = cross(side, along);
  const std::array directions{side, -side, up, -up};
  for (int i = 0; i < count && rays.left() > 100; ++i) {
    const auto look = static_cast<std::uint32_t>(i) + sound.visits * looks_a_visit;
    const Vec3 direction = directions[look % 4];
    const std::uint32_t round = look / 4 % 6;
    if (sound.is_hidden()) {
      constexpr std::array reaches{0.7F, 2.0F, 4.5F, 1.3F, 3.0F, 0.35F};
      const float reach = reaches[round] * level.random.uniform(0.85F, 1.15F);
      level.edges.look_past(listener, listener + along * sound.scan.first_met, direction * reach, rays);
    } else {
      constexpr std::array reaches{0.12F, 0.45F, 0.9F, 0.25F, 0.65F, 1.3F};
      level.edges.look_beside(listener, source, direction * reaches[round], rays);
    }
  }
}

void SourceTracer::check_way(TracedSound& sound) {
  RayCaster& rays = field_.rays();
  Way way = sound.way;
  const bool is_blocked = !follow_way(way, rays, field_.position(), sound.in_air());
  if (rays.refused()) return;
  // A door that swings shut may leave a crack that the string still fits through.
  const bool may_be_shut =
      sound.visits % 2 == 0 && sound.visited_at < field_.level().changed_at() && !field_.level().is_blind();
  const bool holds =
      !is_blocked && pull(way) && way.bends() && !(may_be_shut && is_pinched(way, rays) && !rays.refused());
  if (holds) {
    sound.way = way;
  } else {
    sound.way.points.clear();
    sound.next_long_route = 0;
  }
}

bool SourceTracer::pull(Way& way) { return !way.is_loose() || pull_way(way, field_.rays(), field_.level().random); }

void SourceTracer::seek_way(TracedSound& sound) {
  if (!wants_way(sound) || trial_owner_ != nullptr) return;
  RayCaster& rays = field_.rays();
  const float allowance = context_.now >= sound.next_long_route ? 1.25F : 1;
  const bool looks_up = sound.route.tries % 8 == 0 || (!sound.way && sound.route.tries % 2 == 0);
  const float longest = sound.way ? allowance * sound.way.length() : endless;
  // Round a door's hinge, the first few routes may each prove to go through a crack, which is then plugged.
  for (int tries = 0; tries < routes_a_visit; ++tries) {
    const std::uint32_t revision = field_.level().graph.revision();
    const Way route = field_.router().route(field_.position(), sound.in_air(), sound.route, sound.way, longest,
                                            field_.level().graph, rays);
    start_trial(sound, route);
    if ((!route && revision == field_.level().graph.revision()) || sound.way || trial_owner_ != nullptr ||
        !sound.is_detailed)
      break;
  }
  const bool may_have_rival =
      sound.is_detailed && sound.way.points.size() > 4 && context_.now >= std::max(next_rival_, sound.next_rival);
  if (may_have_rival && trial_owner_ == nullptr && rays.left() > rays_for_a_rival) {
    next_rival_ = context_.now + rival_period;
    sound.next_rival = context_.now + own_rival_period;
    start_trial(sound,
                field_.router().rival_route(field_.position(), sound.in_air(), sound.way, field_.level().graph, rays));
  }
  if (!looks_up || trial_owner_ != nullptr) return;
  Way level = sound.way;
  if (!level) level.make_straight(field_.position(), sound.in_air());
  const bool is_detour = level.length() > 1.05F * distance(field_.position(), sound.position);
  if (is_detour || !level.bends()) start_trial(sound, way_over_the_top(level, rays));
}

void SourceTracer::start_trial(TracedSound& sound, const Way& loose) {
  if (!loose) return;
  trial_ = loose;
  trial_owner_ = &sound;
  resume_trial();
}

void SourceTracer::resume_trial() {
  if (trial_owner_ == nullptr) return;
  TracedSound& sound = *trial_owner_;
  RayCaster& rays = field_.rays();
  const SkippedBody skipped{rays, sound.body};
  const bool holds = pull(trial_) && trial_.bends();
  const auto length_from_here = [&](const Way& way) { return way.length_between(field_.position(), sound.position); };
  const bool is_shorter =
      holds && (!sound.way.bends() || length_from_here(trial_) < length_from_here(sound.way) - 0.02F);
  // In a still level the edges show the cracks along walls, but those of a moving thing are forgotten in each update.
  const bool is_stirring = field_.level().changed_at() > context_.now - 0.25;
  const bool is_taken = is_shorter && !is_pinched(trial_, rays, is_stirring);
  if (holds && rays.refused()) return;
  trial_owner_ = nullptr;
  // A crack has been plugged, if a shorter way is not taken, so the next search finds another.
  if (is_shorter) sound.visits_owed = std::max<std::uint8_t>(sound.visits_owed, is_taken ? 1 : 2);
  if (is_taken) {
    sound.way = trial_;
  } else {
    sound.next_long_route = context_.now + 1;
  }
  if (holds && (is_taken || !is_shorter)) field_.level().roadmap.learn(trial_);
}

FixedList<EchoTap, max_echoes> SourceTracer::find_reflections(const TracedSound& sound) {
  RayCaster& rays = field_.rays();
  const SkippedBody skipped{rays, sound.body};
  const Vec3 listener = field_.position(), source = sound.in_air();
  const Mirrors& mirrors = field_.view().mirrors;
  const auto floor = std::ranges::find_if(mirrors, [](const Mirror& mirror) { return mirror.normal.y > 0.9F; });
  FixedList<EchoTap, max_mirrors> found;
  for (const Mirror& mirror : mirrors) {
    const float near = mirror.height_of(listener), far = mirror.height_of(source);
    const Vec3 image = mirror.image_of(source);
    const float length = distance(listener, image), late = length - sound.length;
    if (near <= 0 || far <= 0 || late > 0.5F * speed_of_sound) continue;
    const Surface& surface = rays.surfaces()[mirror.material];
    float energy =
        (1 - share_in_first_arrival(late)) * surface.reflection[band_1khz] * (1 - surface.scattering) / squared(length);
    if (energy == 0) continue;
    const Vec3 direction = (image - listener) / length;
    const float to_wall = length * near / (near + far);
    const RayHit hit = rays.cast(listener, direction, 1.05F * to_wall + 0.2F);
    if (!hit || hit.distance < 0.95F * to_wall - 0.2F || std::abs(dot(hit.normal, mirror.normal)) < 0.97F) continue;
    const Vec3 spot = listener + direction * hit.distance + mirror.normal * 0.02F;
    // A post is too narrow to answer: the surface must go on to one side at least.
    const auto goes_on = [&](float aside) {
      return bool{rays.cast(spot + sideways(mirror.normal) * aside, -mirror.normal, 0.3F)};
    };
    if (!rays.sees(spot, source, short_of_the_sound) || !(goes_on(0.5F) || goes_on(-0.5F))) continue;
    // An upright wall's image has its own image in the ground, just behind it.
    if (floor != mirrors.end() && std::abs(mirror.normal.y) < 0.3F && is_outdoors(field_.view().enclosure))
      energy *= 1 + rays.surfaces()[floor->material].reflection[band_1khz];
    const float gain = std::sqrt(energy);
    const bool is_known =
        std::ranges::any_of(found, [&](const EchoTap& tap) { return dot(tap.direction, direction) > 0.999F; });
    if (!is_known)
      found.push_back(
          {late / speed_of_sound, gain * gain_over_inverse_law(sound.curve, sound.length, gain), direction});
  }
  found.sort_by([](const EchoTap& tap) { return -tap.gain; });
  FixedList<EchoTap, max_echoes> strongest;
  for (const EchoTap& tap : found) strongest.push_back(tap);
  return strongest;
}

}  // namespace knell::acoustics
