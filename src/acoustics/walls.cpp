#include "acoustics/walls.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "acoustics/vectors.hpp"
#include "base/wall_cutoff.hpp"

namespace knell::acoustics {
namespace {

constexpr std::size_t most_faces_each_way = 2 * max_walls + 2;
/// A lone sheet has no inside, so only a sound that is all but on it is spared.
constexpr float deepest_behind_sheet = 0.055F;  // Metres.
constexpr float lift_clearance = 0.03F;         // Metres.
/// Metres between two faces that are taken for the sides of one wall, whatever their materials and winding.
constexpr float plain_wall_thickness = 0.45F;
constexpr float widest_slab = 1000;  // Metres.

/// A surface that the line crosses. A host that reports no back faces shows a solid's two sides to opposite rays.
struct Crossing {
  enum class Kind : std::uint8_t { entry, exit, sheet, taken };
  float at = 0;  ///< Metres from the listener.
  Vec3 normal{};
  BodyId body = 0;
  Material material = Material::standard;
  Kind kind = Kind::entry;
};

struct Obstacle {
  float start = 0, end = 0;
  Wall wall{};
};

class WallScanner {
 public:
  WallScanner(RayCaster& rays, Vec3 listener, Vec3 source)
      : rays_(rays),
        surfaces_(rays.surfaces()),
        listener_(listener),
        length_(distance(listener, source)),
        direction_(normalized(source - listener)),
        hair_(0.001F + 5e-7F * (length(listener) + length_)) {}

  WallScan scan() {
    find_crossings();
    for (std::size_t i = 0; i < crossings_.size(); ++i) {
      if (crossings_[i].kind != Kind::taken) take_obstacle(i);
    }
    if (!obstacles_.empty()) scan_.first_met = obstacles_[0].start;
    for (std::size_t i = 0; i < obstacles_.size(); ++i) {
      if (!is_post(i)) scan_.walls.push_back(obstacles_[i].wall);
    }
    return scan_;
  }

 private:
  using Kind = Crossing::Kind;

  Vec3 point_at(float metres) const { return listener_ + direction_ * metres; }
  float slant(const Crossing& crossing) const { return dot(crossing.normal, direction_); }
  float gap(const Crossing& near, const Crossing& far) const {
    return (far.at - near.at) * std::max({std::abs(slant(near)), std::abs(slant(far)), 0.2F});
  }

  /// Goes from hit to hit, and returns how far it got.
  template <class Found>
  float march(float from, float to, Found found) {
    const float sense = to > from ? 1.0F : -1.0F;
    float at = from;
    float stride = hair_;
    for (std::size_t i = 0; i < most_faces_each_way; ++i) {
      const float left = (to - at) * sense;
      const RayHit hit = left > 0 ? rays_.cast(point_at(at), direction_ * sense, left) : RayHit{};
      if (!hit) return to;
      at += hit.distance * sense;
      // Some hosts answer a ray that starts inside a solid with a hit at no distance.
      const bool inside = hit.distance == 0 && i > 0;
      stride = inside ? std::max(stride * 2, 0.1F) : hair_;
      if (!inside) found(Crossing{at, hit.normal, hit.body, hit.material, sense > 0 ? Kind::entry : Kind::exit});
      at += stride * sense;
    }
    return at;
  }

  void find_crossings() {
    rays_.take_thicket();
    const float reached = march(0, length_ + 2 * hair_, [&](const Crossing& entry) { crossings_.push_back(entry); });
    scan_.thicket = rays_.take_thicket();
    march(reached, 0, [&](const Crossing& exit) {
      const auto twin = std::ranges::find_if(crossings_, [&](const Crossing& other) {
        return std::abs(other.at - exit.at) < hair_ && other.body == exit.body && other.material == exit.material;
      });
      if (twin == crossings_.end()) {
        crossings_.push_back(exit);
      } else {
        twin->kind = Kind::sheet;
      }
    });
    crossings_.sort_by([](const Crossing& crossing) { return crossing.at; });
    drop_hulls();
  }

  /// Two faces in and then two out, each pair close together, are a wall inside its own collision hull.
  void drop_hulls() {
    constexpr float loosest_hull = 0.25F;  // Metres.
    for (std::size_t i = 0; i + 3 < crossings_.size(); ++i) {
      const auto side = [&](std::size_t offset) {
        const Crossing& face = crossings_[i + offset];
        return face.kind == Kind::sheet ? slant(face) < 0 : face.kind == Kind::entry;
      };
      const auto apart = [&](std::size_t offset) { return gap(crossings_[i + offset], crossings_[i + offset + 1]); };
      const bool is_nested = side(0) == side(1) && side(2) == side(3) && side(0) != side(3) &&
                             (side(0) || crossings_[i].kind == Kind::sheet) &&
                             crossings_[i + 1].material == crossings_[i + 2].material;
      // Solids of one material that overlap are one wall as it is, as thick as all of them.
      const bool is_one_solid =
          crossings_[i].kind == Kind::entry && crossings_[i].material == crossings_[i + 1].material;
      if (!is_nested || is_one_solid || apart(0) > loosest_hull || apart(2) > loosest_hull) continue;
      crossings_.erase(i + 3);
      crossings_.erase(i);
    }
  }

  /// Follows a solid through others of its material that touch or overlap it. Returns its far side, or `first`.
  std::size_t far_side_of_solid(std::size_t first) {
    std::size_t last = first, far_side = first;
    bool inside = true;
    for (std::size_t i = first + 1; i < crossings_.size(); ++i) {
      const Crossing& next = crossings_[i];
      if (next.material != crossings_[first].material || next.kind == Kind::taken) continue;
      const float step = gap(crossings_[last], next);
      const bool joins = inside ? next.kind != Kind::entry || step < 1 : step < (next.kind == Kind::exit ? 1 : hair_);
      if (!joins) break;
      inside = next.kind != Kind::exit;
      last = i;
      if (!inside) far_side = i;
    }
    return far_side;
  }

  /// Two faces close together are one wall. Being wound opposite ways suggests a solid, and allows a wider gap.
  bool is_other_face(const Crossing& near, const Crossing& far) const {
    const bool matches = near.kind == Kind::sheet ? far.kind == Kind::sheet : far.kind == Kind::exit;
    if (near.kind == Kind::exit || !matches || near.body != far.body) return false;
    const bool opposed = slant(near) * slant(far) < 0;
    return gap(near, far) < (near.material != far.material ? plain_wall_thickness : opposed ? 1.55F : 0.55F);
  }

  /// Sheets that are further apart are one wall too if they are the sides of an upright, closed slab: from between
  /// them, it shows the same material and the same side all round. Winding cannot tell a solid from an empty room, so
  /// its shape must: a hut, a corridor or a storey is two walls.
  bool is_closed_slab(std::size_t first) {
    const Crossing &near = crossings_[first], &far = crossings_[first + 1];
    const bool are_sides = near.kind == Kind::sheet && far.kind == Kind::sheet && near.body == far.body &&
                           near.material == far.material && slant(near) * slant(far) < 0;
    if (!are_sides || std::abs(near.normal.y) > 0.5F) return false;
    const Vec3 middle = point_at((near.at + far.at) / 2), side = sideways(near.normal);
    const auto metres_to_rim = [&](Vec3 outward) {
      const RayHit hit = rays_.cast(middle, outward, widest_slab);
      const bool is_same_mesh = hit && hit.material == far.material && hit.body == far.body;
      return is_same_mesh && dot(hit.normal, outward) * slant(far) > 0 ? hit.distance : -endless;
    };
    return std::ranges::all_of(std::array{cross(side, near.normal), side}, [&](Vec3 axis) {
      return metres_to_rim(axis) + metres_to_rim(-axis) > 2 * gap(near, far);
    });
  }

  void take_obstacle(std::size_t first) {
    const Crossing near = crossings_[first];
    std::size_t last = near.kind == Kind::entry ? far_side_of_solid(first) : first;
    const bool may_pair = last == first && first + 1 < crossings_.size();
    if (may_pair && (is_other_face(near, crossings_[first + 1]) || is_closed_slab(first))) ++last;
    if (last == first) return take_lone_face(near);
    for (std::size_t i = first; i <= last; ++i) {
      if (i == last || crossings_[i].material == near.material) crossings_[i].kind = Kind::taken;
    }
    const Crossing& far = crossings_[last];
    if ((length_ - far.at) * std::abs(slant(far)) < 2 * hair_) scan_.lift = away_from_listener(far) * lift_clearance;
    obstacles_.push_back({near.at, far.at, {near.material, far.at - near.at}});
  }

  Vec3 away_from_listener(const Crossing& face) const { return -facing(face.normal, direction_); }

  /// How far past the sound the wall that it is inside ends, looking from `reach` metres beyond. Endless if it does
  /// not.
  float rest_of_wall(const Crossing& face, float reach) {
    const Vec3 away = away_from_listener(face);
    const RayHit hit = rays_.cast(point_at(length_) + away * reach, -away, reach);
    const bool is_far_side = hit && hit.distance > 0 && hit.body == face.body && std::abs(dot(hit.normal, away)) > 0.9F;
    return is_far_side ? reach - hit.distance : endless;
  }

  /// Lifts a sound that lies behind this face out of the nearer side of its wall. True if that is the listener's side.
  bool lift_out(const Crossing& face) {
    const float to_source = length_ - face.at, depth = std::max(to_source * std::abs(slant(face)), 0.0F);
    const bool is_solid = face.kind == Kind::entry;
    if (face.kind == Kind::exit || (!is_solid && depth > plain_wall_thickness)) return false;
    const bool is_on_it = depth < (is_solid ? deepest_embedding : deepest_behind_sheet);
    const float reach = is_solid ? deepest_embedding : plain_wall_thickness - depth;
    const float rest = is_on_it ? endless : rest_of_wall(face, reach);
    if (to_source < 2 && (is_on_it || (depth < deepest_embedding && depth < rest && rest < endless))) {
      scan_.lift = -away_from_listener(face) * (depth + lift_clearance);
      return true;
    }
    if (rest < deepest_embedding) scan_.lift = away_from_listener(face) * (rest + lift_clearance);
    return false;
  }

  void take_lone_face(const Crossing& face) {
    if (lift_out(face) || (face.kind == Kind::exit && face.at < deepest_behind_sheet)) return;
    const float to_source = length_ - face.at;
    const float most = face.kind == Kind::entry ? to_source : face.kind == Kind::exit ? face.at : endless;
    if (face.kind != Kind::sheet && most > 1) {
      const Vec3 seen_along = face.kind == Kind::entry ? direction_ : -direction_;
      rays_.suspect_one_sided_sheet(point_at(face.at), facing(face.normal, seen_along));
    }
    obstacles_.push_back({face.at, face.at, {face.material, std::min(surfaces_[face.material].sheet_thickness, most)}});
  }

  /// A post is up to 0.4 m wide, and can be passed on both sides. The detours are real ways, so no sealed wall passes
  /// for one.
  bool is_post(std::size_t index) {
    constexpr float sidestep = 0.4F, run_up = 0.8F;
    const Obstacle& obstacle = obstacles_[index];
    const float earliest = index > 0 ? obstacles_[index - 1].end + 0.02F : 0;
    const float latest = index + 1 < obstacles_.size() ? obstacles_[index + 1].start - 0.02F : length_ - 0.02F;
    if (obstacle.end - obstacle.start > 2 * sidestep || earliest >= obstacle.start || latest <= obstacle.end)
      return false;
    const Vec3 before = point_at(std::max(obstacle.start - run_up, earliest));
    const Vec3 after = point_at(std::min(obstacle.end + run_up, latest));
    const Vec3 middle = point_at((obstacle.start + obstacle.end) / 2);
    const auto passes = [&](Vec3 beside) {
      return !rays_.between(before, beside) && !rays_.between(beside, after, 0) && !rays_.between(after, beside) &&
             !rays_.between(beside, before, 0);
    };
    const Vec3 side = sideways(direction_) * sidestep;
    return passes(middle + side) && passes(middle - side) && (passes(middle + side / 2) || passes(middle - side / 2));
  }

  RayCaster& rays_;
  const Surfaces& surfaces_;
  Vec3 listener_;
  float length_;
  Vec3 direction_;
  float hair_;  ///< Metres that step safely past a surface, given the rounding at these coordinates.
  FixedList<Crossing, 2 * most_faces_each_way> crossings_;
  FixedList<Obstacle, max_walls + 4> obstacles_;
  WallScan scan_;
};

/// A fit to the sound reduction indices in Bies, Hansen and Howard, Engineering Noise Control, table 7.6. The mass law
/// itself is up to 9 dB too hopeful.
float real_transmission(float kilograms_a_square_metre, float hertz) {
  return gain_from_db(std::min(27 - 14.5F * std::log10(kilograms_a_square_metre * hertz + 1), 0.0F));
}

}  // namespace

WallScan scan_walls(RayCaster& rays, Vec3 listener, Vec3 source) { return WallScanner{rays, listener, source}.scan(); }

Vec3 lift_from_ground(RayCaster& rays, Vec3 source) {
  constexpr float deepest = 0.22F, on_it = 0.01F;  // Metres.
  const RayHit ground = rays.cast(source + upward * deepest, -upward, deepest + on_it);
  if (!ground || ground.distance == 0 || std::abs(ground.normal.y) < 0.5F) return {};
  const float depth = deepest - ground.distance;
  if (depth > on_it) {
    // With anything at all below, this is a ceiling or a table, unless that is the far side of a thick slab.
    const RayHit below = rays.cast(source + upward * (on_it / 2), -upward, 100);
    const bool is_inside = below.distance == 0 && ground.distance > 0 && depth < deepest_embedding;
    const bool is_thick = below.distance == 0 && rays.cast(source - upward * deepest, -upward, on_it).distance == 0;
    if (below && !is_inside && !is_thick) return {};
  }
  return upward * (depth + lift_clearance);
}

Transmission Transmission::of(float gain) {
  Transmission passed{.gain = gain};
  if (gain == 1) return passed;
  const float cutoff_hz = wall_cutoff_hz(gain);
  for (std::size_t band = 0; band < band_count; ++band)
    passed.bands[band] =
        gain * std::hypot(cutoff_hz, band_centres_hz[0]) / std::hypot(cutoff_hz, band_centres_hz[band]);
  return passed;
}

Transmission transmission_of(std::span<const Wall> walls, const Surfaces& surfaces, bool physical) {
  float plain = 1;
  Bands banded = all_bands(1);
  for (const Wall& wall : walls) {
    const Surface& surface = surfaces[wall.material];
    const float exponent = std::clamp(wall.thickness / 0.3F, 0.5F, 3.0F);
    if (surface.transmission_bands) {
      for (std::size_t band = 0; band < band_count; ++band)
        banded[band] *= std::pow((*surface.transmission_bands)[band], exponent);
    } else if (physical && surface.real_density > 0 && surface.transmission > 0) {
      const float mass = surface.real_density * std::max(wall.thickness, 0.002F);
      for (std::size_t band = 0; band < band_count; ++band)
        banded[band] *= real_transmission(mass, band_centres_hz[band]);
    } else {
      plain *= std::pow(surface.transmission, exponent);
    }
  }
  Transmission passed = Transmission::of(plain);
  for (std::size_t band = 0; band < band_count; ++band) passed.bands[band] *= banded[band];
  passed.gain *= (banded[0] + banded[1]) / 2;
  return passed;
}

/// ISO 9613-2 gives even 20 m of dense foliage only a few decibels, so only so many layers count.
Bands transmission_of(const RayCaster::Thicket& thicket, const Surfaces& surfaces) {
  if (thicket.layers == 0) return all_bands(1);
  const Surface& surface = surfaces[thicket.material];
  Bands passed = surface.transmission_bands.value_or(all_bands(surface.transmission));
  for (float& share : passed) share = std::pow(share, 0.5F * static_cast<float>(std::min(thicket.layers, 8)));
  return passed;
}

}  // namespace knell::acoustics
