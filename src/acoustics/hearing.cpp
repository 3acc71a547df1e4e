#include "acoustics/hearing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "acoustics/reverb_groups.hpp"

namespace knell::acoustics {
namespace {

using Effort = GlimpseQuestion::Effort;

/// Rays. A question about a place never seen before learns in portions, up to the most.
constexpr int learning_portion = 4000, most_learning = 160'000;
/// In a live room it matters less where a noise first lands.
constexpr std::uint32_t rays_from_a_noise = 128, rays_in_a_live_room = 64;
/// Squares of distances stay finite below this. NaN fails the comparison too.
constexpr float furthest_place = 1e12F;

}  // namespace

struct Hearers::Knowledge {
  Knowledge(const Geometry* geometry, const Surfaces& surfaces, const Space& space, std::uint64_t seed)
      : level(geometry, surfaces, space, seed) {}

  Level level;
  Carrier carrier;
  Router router;
  Exchange::Energies lit{}, field{};
  double questions = 0;
  std::uint32_t polled_at = 0;
};

Hearers::Hearers(std::uint64_t seed, const Space& space, const MaterialTable& materials)
    : seed_(seed), space_(space), surfaces_(materials) {}
Hearers::~Hearers() = default;

void Hearers::set_geometry(std::shared_ptr<const Geometry> geometry) {
  const std::scoped_lock lock{mutex_};
  knowledge_.reset();
  geometry_ = std::move(geometry);
}

void Hearers::set_materials(const MaterialTable& materials) {
  const std::scoped_lock lock{mutex_};
  surfaces_ = Surfaces{materials};
  if (knowledge_) knowledge_->level.cells.recount();
}

void Hearers::set_settings(const AcousticSettings& settings) {
  const std::scoped_lock lock{mutex_};
  settings_ = settings;
}

void Hearers::set_wall_query(WallQuery query) {
  const std::scoped_lock lock{mutex_};
  wall_query_ = std::move(query);
}

void Hearers::shift_origin(Vec3 offset) {
  const std::scoped_lock lock{mutex_};
  if (!knowledge_) return;
  knowledge_->level.shift_origin(offset);
  knowledge_->carrier.shift_origin(offset);
}

/// Takes in how the level has moved and changed since the last question.
Hearers::Knowledge& Hearers::catch_up(Vec3 origin, BodyId body) {
  if (!knowledge_) knowledge_ = std::make_unique<Knowledge>(geometry_.get(), surfaces_, space_, seed_);
  Knowledge& known = *knowledge_;
  Level& level = known.level;
  level.rays.allow(RayCaster::unlimited);
  level.rays.set_listener_body(body);
  if (!geometry_) return known;
  known.questions += 1;
  level.begin_update(known.questions, known.carrier.motion(origin, *geometry_, space_));
  const std::uint32_t updates = updates_, since = updates - std::exchange(known.polled_at, updates);
  level.poll(updates == 0 ? 1000 : static_cast<int>(std::min(since, 20U)) * 100);

  FixedList<PartShare, Carrier::max_parts> parts;
  for (std::uint32_t i = 0; i < 12; ++i) {
    if (const RayHit hit =
            level.rays.cast(level.rays.frame().from_world(origin), even_direction(i, seed_), longest_ray))
      parts.push_back({hit.part, 1});
  }
  known.carrier.watch(parts, *geometry_, space_);
  return known;
}

/// Until the cell nearest each place has so many spokes, and nothing known is out of date.
void Hearers::learn_round(std::span<const Vec3> places, std::size_t spokes) {
  Level& level = knowledge_->level;
  const auto is_known = [&](Vec3 place) {
    const auto near = level.graph.within(place, 0, AirGraph::Kinds::cells, 1);
    return !near.empty() &&
           !level.cells.is_wanting(std::ranges::min(near, {}, &AirGraph::Near::distance_squared).node, spokes);
  };
  const auto is_done = [&] { return !level.is_outdated() && std::ranges::all_of(places, is_known); };
  if (is_done()) return;
  level.cells.set_interests(places);
  level.roadmap.set_centre(places[0]);
  for (const Vec3 place : places) level.cells.place(place);
  for (int spent = 0; spent < most_learning && (spent == 0 || !is_done()); spent += learning_portion) {
    level.rays.allow(learning_portion);
    if (!level.learn()) break;
  }
  level.rays.allow(RayCaster::unlimited);
}

void Hearers::spread_from(Vec3 origin, std::uint32_t ray_count) {
  Knowledge& known = *knowledge_;
  Level& level = known.level;
  known.lit.fill(0);
  for (std::uint32_t i = 0; i < ray_count; ++i) {
    RayHit hit;
    const NodeId owner = level.cells.sample(origin, even_direction(i, seed_), hit).owner;
    if (owner != no_node) known.lit[owner] += 1 / static_cast<float>(ray_count);
  }
  level.digest(100);
  known.field.fill(0);
  for (int sweep = 0; sweep < 200; ++sweep) {
    if (level.exchange.sweep(known.lit, known.field) < 0.03F) break;
  }
}

NoiseHeard Hearers::answer(Vec3 origin, const Hearer& hearer, const Liveness& at_origin) {
  Knowledge& known = *knowledge_;
  Level& level = known.level;
  const Vec3 place = level.rays.frame().from_world(space_.to_engine(hearer.position));
  const float straight = distance(origin, place);
  float reflected = 0;
  Liveness at_place;
  if (geometry_ && settings_.reverb) {
    const SkippedBody skipped{level.rays, hearer.body};
    const Placing placing = level.cells.place(place, true);
    reflected = blend(placing, [&](NodeId cell) { return level.exchange.reflected_at(cell, known.field); });
    if (!placing.empty()) at_place = level.exchange.liveness(placing[0].cell);
  }
  const float kept = std::min(kept_of(at_origin, settings_.physical), kept_of(at_place, settings_.physical));
  // Where reverberation carries nearly all of it, the way need not be exact.
  const DistanceCurve inverse{1, furthest_place};
  const float over_direct = reflected * squared(straight);
  const bool is_bare = at_origin.enclosure < 0.9F || over_direct < 1e-3F;
  const Effort effort = is_bare ? Effort::most : over_direct < 0.1F ? Effort::usual : Effort::least;
  Glimpse seen = glimpse({origin, place, inverse, hearer.body, effort}, level, known.router, wall_query_, settings_);
  if (settings_.reverb) {
    reflected = steadied_by_portal(reflected, seen.portal, {origin, at_origin.energy[band_1khz], at_origin.enclosure},
                                   {place, at_place.energy[band_1khz], at_place.enclosure});
  }
  const float first = squared(seen.finding.bands[band_1khz] * inverse.gain(straight));
  const float through_walls = settings_.reverb ? ring_through(seen.walls, straight) * at_origin.energy[band_1khz] : 0;
  const float air = std::exp(-air_nepers_per_metre(band_1khz) * (straight + seen.finding.detour));
  // However live a room is held, its first few reflections stay.
  const float late = std::max({reflected * kept, through_walls * kept, std::min(reflected, 1.5F * first)}) *
                     squared(settings_.reverb_scale);

  const bool comes_round =
      seen.has_way && (seen.finding.round > 0.5F || reflected > through_walls + seen.walls / squared(straight + 1));
  return {.gain_db = db_from_gain(std::sqrt(first * air + late)),
          .direction = level.rays.direction_to_game(normalized((comes_round ? seen.last_bend : origin) - place)),
          .distance = comes_round ? std::max(seen.length, straight) : straight,
          .muffled = seen.finding.is_walled && !comes_round};
}

void Hearers::heard_by(const Noise& noise, std::span<const Hearer> hearers, std::span<NoiseHeard> answers) {
  const auto is_somewhere = [](Vec3 place) { return length(place) < furthest_place; };
  hearers = hearers.first(std::min(hearers.size(), answers.size()));
  std::ranges::fill(answers, NoiseHeard{});
  if (!is_somewhere(noise.position) || hearers.empty()) return;
  const std::scoped_lock lock{mutex_};
  Knowledge& known = catch_up(space_.to_engine(noise.position), noise.body);
  Level& level = known.level;
  const auto in_frame = [&](Vec3 place) { return level.rays.frame().from_world(space_.to_engine(place)); };
  Vec3 origin = in_frame(noise.position);
  Liveness at_origin;
  if (geometry_) {
    origin += lift_from_ground(level.rays, origin);
    constexpr std::size_t batch = 48;
    for (std::size_t first = 0; first < hearers.size(); first += batch) {
      FixedList<Vec3, batch + 1> places;
      places.push_back(origin);
      for (const Hearer& hearer : hearers.subspan(first, std::min(batch, hearers.size() - first))) {
        if (is_somewhere(hearer.position)) places.push_back(in_frame(hearer.position));
      }
      learn_round(places, 192);
    }
    const Placing placing = level.cells.place(origin, noise.body != 0);
    known.router.move_to(origin, level.graph, level.rays, true);
    level.digest(100);
    if (!placing.empty()) at_origin = level.exchange.liveness(placing[0].cell);
    const bool is_live = at_origin.enclosure == 1 && at_origin.rt60[band_1khz] > 0.8F;
    spread_from(origin, is_live ? rays_in_a_live_room : rays_from_a_noise);
  }
  for (std::size_t i = 0; i < hearers.size(); ++i) {
    if (is_somewhere(hearers[i].position)) answers[i] = answer(origin, hearers[i], at_origin);
  }
}

Finding Hearers::first_arrival(const AcousticListener& listener, const AcousticSource& source) {
  const std::scoped_lock lock{mutex_};
  Knowledge& known = catch_up(listener.position, listener.body);
  Level& level = known.level;
  const Frame& frame = level.rays.frame();
  const Vec3 from = frame.from_world(listener.position);
  Vec3 to = frame.from_world(source.position);
  {
    const SkippedBody skipped{level.rays, source.body};
    to += lift_from_ground(level.rays, to);
    if (settings_.paths && !level.rays.sees_both_ways(from, to, short_of_the_sound)) {
      learn_round(std::array{from, to}, 96);
      known.router.move_to(from, level.graph, level.rays, true);
    }
  }
  Glimpse seen =
      glimpse({from, to, source.curve, source.body, Effort::most}, level, known.router, wall_query_, settings_);
  seen.finding.aim(listener.position, frame.to_world(seen.first_bend), source.position);
  return seen.finding;
}

}  // namespace knell::acoustics
