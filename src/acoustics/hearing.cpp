#include "acoustics/hearing.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "acoustics/reverb_groups.hpp"

namespace knell::acoustics {
namespace {

/// Rays. A question about a place never seen before learns in portions, up to the most.
constexpr int learning_portion = 4000, most_learning = 160'000;
/// In a live room it matters less where a noise first lands.
constexpr std::uint32_t rays_from_a_noise = 128, rays_in_a_live_room = 64;
/// Where changes go untold, so many known rays are recast for each update since the last question, up to so many
/// updates.
constexpr std::uint32_t polls_an_update = 100, most_updates_polled = 20;
/// Squares of distances stay finite below this. NaN fails the comparison too.
constexpr float furthest_place = 1e12F;

}  // namespace

struct Hearers::Knowledge {
  Knowledge(const Geometry* geometry, const Surfaces& surfaces, const Space& space, std::uint64_t seed)
      : level(geometry, surfaces, space, seed) {}

  /// All that a noise's routes and field depend on.
  struct Premises {
    Vec3 origin{};
    BodyId body = 0;
    double changed_at = 0;
    std::uint32_t cells = 0, graph = 0;
    friend bool operator==(const Premises&, const Premises&) = default;
  };
  Premises premises(Vec3 origin, BodyId body) const {
    return {origin, body, level.changed_at(), level.cells.revision(), level.graph.revision()};
  }

  Level level;
  Carrier carrier;
  Router router;
  Exchange::Energies lit{}, field{};
  Crossings::Beyond beyond{};
  Liveness at_origin;
  std::optional<Premises> solved;  ///< Of the last noise. A game may well ask about one hearer at a time.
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
  // The shift hides whatever else changes between two questions.
  knowledge_->polled_at = updates_ - most_updates_polled;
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
  level.poll(updates == 0 ? 1000 : static_cast<int>(std::min(since, most_updates_polled) * polls_an_update));
  return known;
}

/// Notes what is round a place, so that the next question can tell how that has moved.
void Hearers::watch_round(Vec3 place) {
  Knowledge& known = *knowledge_;
  FixedList<PartShare, Carrier::max_parts> parts;
  for (std::uint32_t i = 0; i < 12; ++i) {
    if (const RayHit hit = known.level.rays.cast(place, even_direction(i, seed_), longest_ray))
      parts.push_back({hit.part, 1});
  }
  known.carrier.watch(parts, *geometry_, space_);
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

/// Finds a noise's routes, and what every cell gives off of it.
void Hearers::spread_from(Vec3 origin, BodyId body) {
  Knowledge& known = *knowledge_;
  Level& level = known.level;
  if (known.solved == known.premises(origin, body)) return;
  watch_round(origin);
  const Placing placing = level.cells.place(origin, body != 0);
  known.router.move_to(origin, level.graph, level.rays, true);
  level.digest(100);
  known.at_origin = placing.empty() ? Liveness{} : level.exchange.liveness(placing[0].cell);
  const bool is_live = known.at_origin.enclosure == 1 && known.at_origin.rt60[band_1khz] > 0.8F;
  const std::uint32_t ray_count = is_live ? rays_in_a_live_room : rays_from_a_noise;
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
  level.exchange.crossings().look_beyond(known.field, known.beyond);
  known.solved = known.premises(origin, body);
}

NoiseHeard Hearers::answer(Vec3 origin, const Hearer& hearer) {
  Knowledge& known = *knowledge_;
  Level& level = known.level;
  const Liveness& at_origin = known.at_origin;
  const Vec3 place = level.rays.frame().from_world(space_.to_engine(hearer.position));
  const float straight = distance(origin, place);
  float reflected = 0;
  Liveness at_place;
  if (geometry_ && settings_.reverb) {
    const SkippedBody skipped{level.rays, hearer.body};
    const Placing placing = level.cells.place(place, true);
    const Outlook outlook = level.cells.look_out(place, placing);
    reflected = blend(placing, [&](NodeId cell) {
      const float at_centre = level.exchange.reflected_at(cell, known.field);
      return level.exchange.crossings().reflected_at(outlook, cell, at_centre, known.field, known.beyond);
    });
    if (!placing.empty()) at_place = level.exchange.liveness(placing[0].cell);
  }
  const float kept = std::min(kept_of(at_origin, settings_.physical), kept_of(at_place, settings_.physical));
  // Where reverberation carries nearly all of it, the way need not be exact.
  const DistanceCurve inverse{1, furthest_place};
  const float over_direct = reflected * squared(straight);
  const bool is_bare = is_outdoors(at_origin.enclosure) || over_direct < 1e-3F;
  const Glimpse seen = glimpse({origin, place, inverse, hearer.body, is_bare, is_bare ? 0 : over_direct}, level,
                               known.router, wall_query_, settings_);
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
    spread_from(origin, noise.body);
  }
  for (std::size_t i = 0; i < hearers.size(); ++i) {
    if (is_somewhere(hearers[i].position)) answers[i] = answer(origin, hearers[i]);
  }
}

Finding Hearers::first_arrival(const AcousticListener& listener, const AcousticSource& source) {
  const std::scoped_lock lock{mutex_};
  Knowledge& known = catch_up(listener.position, listener.body);
  Level& level = known.level;
  const Frame& frame = level.rays.frame();
  const Vec3 from = frame.from_world(listener.position);
  Vec3 to = frame.from_world(source.position);
  // The router and the carrier are about to serve this listener.
  known.solved.reset();
  if (geometry_) watch_round(from);
  {
    const SkippedBody skipped{level.rays, source.body};
    to += lift_from_ground(level.rays, to);
    if (settings_.paths && !level.rays.sees_both_ways(from, to, short_of_the_sound)) {
      learn_round(std::array{from, to}, 96);
      known.router.move_to(from, level.graph, level.rays, true);
    }
  }
  Glimpse seen = glimpse({.from = from, .to = to, .curve = source.curve, .body = source.body, .pulls_way = true}, level,
                         known.router, wall_query_, settings_);
  seen.finding.aim(listener.position, frame.to_world(seen.first_bend), source.position);
  return seen.finding;
}

}  // namespace knell::acoustics
