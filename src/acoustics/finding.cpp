#include "acoustics/finding.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell::acoustics {
namespace {

/// A lenient wall passes far more than a real one, and would drown the door beside it. So a way through a door is held
/// at this many times the wall's energy.
constexpr float door_over_lenient_wall = 5;

/// As if the whole detour were made at one bend.
AirArrival arrival_without_edges(const Way& way, const DistanceCurve& curve) {
  const float straight = distance(way.points[0].at, way.points.back().at);
  AirArrival air{.length = way.length(), .bend = way.points[1].at};
  const float by_distance = squared(curve.gain(air.length) / (curve.gain(straight) + 1e-12F));
  for (std::size_t band = 0; band < band_count; ++band)
    air.energy[band] = by_distance * energy_round_bend(air.length - straight, 0, band);
  return air;
}

}  // namespace

void Finding::aim(Vec3 listener, Vec3 bend, Vec3 source) {
  const float to_bend = distance(listener, bend), straight = distance(listener, source);
  swerve = ((bend - listener) / (to_bend + 1e-6F) - (source - listener) / (straight + 1e-6F)) * round;
  nearer = round * (straight - to_bend);
}

void weigh_first_arrival(Finding& finding, const AirArrival& air, const Transmission& walls, const WallScan& scan,
                         float straight, const Surfaces& surfaces, const AcousticSettings& settings) {
  const bool is_walled = walls.gain < 1, is_in_sight = scan.walls.empty();
  const float detour = std::max(air.length - straight, 0.0F);
  // At the edge of a shadow the wall is about to come between, and the level must not step when it does.
  Bands lenient = is_walled ? walls.bands : Bands{};
  if (air.grazed != nullptr && !is_walled) {
    const std::array thinnest{Wall{air.grazed->material, 0}};
    lenient = transmission_of(thinnest, surfaces, false).bands;
  }
  const float is_door =
      smoothstep((air.narrowest.metres - 0.05F) / (doorway_width - 0.05F)) * (1 - smoothstep((detour - 10) / 15));
  const float lift = settings.physical || air.length == 0 ? 0 : door_over_lenient_wall * is_door;
  const Bands leaves = transmission_of(scan.thicket, surfaces);

  float by_air = 0, by_wall = 0;
  for (std::size_t band = 0; band < band_count; ++band) {
    const float wall = squared(walls.bands[band]);
    const float way = std::max(air.energy[band], std::min(lift * squared(lenient[band]), air.mirror_gain));
    // A wall query may call a line walled that the rays find clear.
    const bool is_air_alone = is_in_sight && !is_walled && air.length > 0;
    const float energy = is_air_alone ? way : is_in_sight ? wall : std::max(way, wall);
    finding.bands[band] = settings.occlusion ? std::sqrt(energy) * leaves[band] : 1;
    if (band != 2 && band != band_1khz) continue;
    by_air += is_in_sight ? 0 : way;
    by_wall += wall;
  }
  // The way takes over wholly once it is as loud as the wall, and begins to at half of that.
  finding.round = smoothstep(2 * std::sqrt(by_air / (by_wall + 1e-30F)) - 1);
  finding.detour = settings.occlusion ? finding.round * detour : 0;
  finding.spread = air.spread * (is_walled ? finding.round : 1);
  finding.is_walled = is_walled && settings.occlusion;
}

float steadied_by_portal(float energy, const Portal& portal, const PortalSide& first, const PortalSide& second) {
  if (portal.area == 0) return energy;
  const auto direct = [&](const PortalSide& side) {
    const Vec3 offset = side.place - portal.at;
    const float slant = std::max(std::abs(dot(normalized(offset), portal.normal)), 0.15F);
    // Outdoors, the ground's image lights it as well.
    return slant * (1.6F - 0.6F * indoors_of(side.enclosure)) / (dot(offset, offset) + portal.area / half_turn);
  };
  const float first_diffuse = first.liveness / 4, second_diffuse = second.liveness / 4;
  // About a third of it is within the first 10 ms.
  const float expected = 0.7F * portal.area / half_turn *
                         (direct(first) * second_diffuse + first_diffuse * (direct(second) + second_diffuse));
  const float rays = portal.area * (1.5F + 12 * indoors_of(std::min(first.enclosure, second.enclosure)));
  // Much more than that has come by other openings.
  const float trust = (1 - smoothstep((energy / (expected + 1e-12F) - 5) / 10)) / (1 + squared(rays / 8));
  return trust > 0 ? expected * std::pow(std::max(energy / expected, 0.1F), 1 - trust) : energy;
}

Transmission transmission_along(const WallScan& scan, Vec3 listener, Vec3 source, BodyId body, const RayCaster& rays,
                                const WallQuery& query, bool physical) {
  if (!query) return scan.walls.empty() ? Transmission{} : transmission_of(scan.walls, rays.surfaces(), physical);
  const float answer = query(rays.to_game(listener), rays.to_game(source), body);
  return Transmission::of(answer > 0 ? std::min(answer, 1.0F) : 0);
}

Glimpse glimpse(const GlimpseQuestion& question, Level& level, const Router& router, const WallQuery& query,
                const AcousticSettings& settings) {
  RayCaster& rays = level.rays;
  const SkippedBody skipped{rays, question.body};
  const Vec3 from = question.from;
  const WallScan scan = scan_walls(rays, from, question.to);
  const Vec3 to = question.to + scan.lift;
  const Transmission walls = transmission_along(scan, from, question.to, question.body, rays, query, settings.physical);
  Way way;
  way.make_straight(from, to);
  if (!scan.walls.empty()) {
    Random random;
    const auto pulled = [&](Way loose) {
      if (!loose || !follow_way(loose, rays, from, to)) return Way{};
      // Where a physics engine's rays are rough, a tight way may cut into the corner that holds it.
      Way tight = loose;
      if (!pull_way(tight, rays, random)) return is_clear_backwards(loose, rays) ? loose : Way{};
      return tight.bends() ? tight : Way{};
    };
    const NodeId last = settings.paths ? router.last_node(to, no_node, endless, level.graph, rays) : no_node;
    const Way straight = std::exchange(way, last != no_node ? router.sketch(last, to, level.graph) : Way{});
    if (question.pulls_way && settings.paths) {
      way = pulled(way);
      const Way over = pulled(way_over_the_top(way ? way : straight, rays));
      if (over && (!way || over.length() < way.length())) way = over;
    }
  }
  AirArrival air;
  if (way.bends() && question.reverberation >= (scan.walls.size() > 1 ? 0.1F : 3)) {
    air = arrival_without_edges(way, question.curve);
  } else if (settings.paths) {
    air = level.diffraction.arrival(from, to, way, question.curve, question.mirrors, nullptr);
    if (air.length == 0) way.points.clear();
  }
  Glimpse seen{.first_bend = way.bends() ? air.bend : to,
               .last_bend = way.bends() ? way.points[way.points.size() - 2].at : from,
               .length = air.length,
               .walls = walls.energy_passed(),
               .has_way = bool{way},
               .portal = air.portal};
  weigh_first_arrival(seen.finding, air, walls, scan, distance(from, to), rays.surfaces(), settings);
  return seen;
}

}  // namespace knell::acoustics
