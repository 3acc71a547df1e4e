// Rays feel their way, on the level, round the solid at each lip of a slit. If they come back to where they began, it
// stands free, and sound passes it by the wider of the two pinches that it makes with what is round it.

#include "acoustics/slits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

// All in metres. A feeler runs just over a face, and looks for the next one a little under it.
constexpr float feeler_reach = 0.2F, feeler_height = 0.004F, feeler_depth = 0.02F;
constexpr float largest_free_solid = 2.2F, open_air = 2.5F * doorway_width;
constexpr int rays_for_a_slit = 200;

struct Spot {
  Vec3 at{}, normal{};
  float turn = 0;  ///< Radians from the face before. Positive round a convex corner.
};
using Outline = FixedList<Spot, 40>;

std::optional<Spot> next_spot(const Spot& here, RayCaster& rays) {
  const auto feel = [&](Vec3 from, Vec3 direction, float metres) -> std::optional<Spot> {
    const RayHit hit = rays.cast(from, direction, metres);
    if (!hit) return std::nullopt;
    const Vec3 normal = normalized(flattened(facing(hit.normal, direction)), -direction);
    const float turn = std::atan2(cross(here.normal, normal).y, dot(here.normal, normal));
    return Spot{from + direction * hit.distance, normal, direction == here.normal ? std::abs(turn) : turn};
  };
  const Vec3 onward = cross(upward, here.normal), over = here.at + here.normal * feeler_height;
  const std::optional<Spot> ahead = feel(over, onward, feeler_reach);
  const float gone = ahead ? std::max(distance(over, ahead->at) - feeler_height, 0.0F) : feeler_reach;
  const Vec3 far = over + onward * gone;
  const std::optional<Spot> beneath = feel(far, -here.normal, feeler_depth);
  // What lies ahead may be the other lip, and what lies beneath then is too.
  if (beneath && (!ahead || beneath->turn > -0.1F)) return ahead ? ahead : beneath;
  const Vec3 under = far - here.normal * (beneath ? distance(far, beneath->at) - 0.001F : feeler_depth);
  if (const std::optional<Spot> round_corner = feel(under, -onward, gone + feeler_height)) return round_corner;
  return feel(under - onward * (gone + feeler_height), here.normal, feeler_depth);
}

/// Empty if the solid is too large, or joins a wall.
Outline outline_from(Vec3 point, Vec3 normal, RayCaster& rays) {
  const Spot start{point, normalized(flattened(normal))};
  Outline outline;
  outline.push_back(start);
  for (float turned = 0;
       std::abs(turned - 2 * half_turn) > 0.4F || distance(outline.back().at, point) > feeler_reach;) {
    const std::optional<Spot> next = next_spot(outline.back(), rays);
    if (!next || distance(next->at, point) > largest_free_solid || !outline.push_back(*next)) return {};
    turned += next->turn;
  }
  return outline;
}

/// Metres of air before each spot, with a fan of them at each corner.
FixedList<float, 96> clearances_of(const Outline& outline, RayCaster& rays) {
  constexpr float fan_step = 0.4F;  // Radians.
  FixedList<float, 96> clearances;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const Spot& spot = outline[i];
    const bool is_corner = spot.turn > fan_step && spot.turn < half_turn - fan_step;
    const Vec3 from = spot.at + spot.normal * feeler_height + outline[i - 1].normal * (is_corner ? feeler_depth : 0);
    for (int step = static_cast<int>(std::max(spot.turn, 0.0F) / fan_step); step >= 0; --step) {
      const float back = fan_step * static_cast<float>(step);
      const Vec3 direction = spot.normal * std::cos(back) - cross(upward, spot.normal) * std::sin(back);
      clearances.push_back(std::min(rays.cast(from, direction, open_air).distance, open_air));
    }
  }
  return clearances;
}

/// 0 unless it stands free, and makes a slit.
float passage_round(Vec3 point, Vec3 normal, RayCaster& rays) {
  if (std::abs(normal.y) > 0.5F) return 0;
  auto all = clearances_of(outline_from(point, normal, rays), rays);
  if (all.empty() || std::ranges::min(all) > doorway_width) return 0;
  std::ranges::rotate(all, std::ranges::min_element(all));
  // The narrowest pinch may be long, so another is only where it has been much wider on both sides.
  float passage = std::ranges::max(all);
  for (float* here = all.begin(); here != all.end(); ++here) {
    const float beside = std::min(*std::max_element(all.begin(), here + 1), *std::max_element(here, all.end()));
    if (2 * *here < beside) passage = std::min(passage, *here);
  }
  return passage;
}

Vec3 place_along(const Edge& edge, const Gap& gap, float share) {
  return edge.at(std::lerp(std::max(gap.low, 0.0F), std::min(gap.high, edge.length), share));
}

/// Where it is widest, for the wedge over a door that is ajar.
float widest_along(const Edge& edge, const Gap& gap, RayCaster& rays) {
  // A ray in a sheet's own plane cannot meet the rest of it.
  if (edge.is_sheet()) return gap.width;
  const Vec3 inside = gap.across * 0.002F - (edge.out - gap.across * dot(edge.out, gap.across)) * 0.007F;
  std::array widths{0.1F, 0.5F, 0.9F};
  for (float& width : widths) width = rays.cast(place_along(edge, gap, width) + inside, gap.across, open_air).distance;
  return std::max(std::ranges::max(widths), gap.width);
}

float passage_round_lips(const Edge& edge, const Gap& gap, RayCaster& rays) {
  const Vec3 lip = place_along(edge, gap, 0.5F);
  const std::size_t face = !edge.is_wide[0] || std::abs(edge.faces[0].y) > 0.5F ? 1 : 0;
  const float round_own = passage_round(lip + edge.inward(face) * 0.15F, edge.faces[face], rays);
  if (round_own > 0) return round_own;
  const Vec3 middle = lip + gap.across * (gap.width / 2);
  const RayHit other = rays.cast(middle, gap.across, gap.width);
  return other ? passage_round(middle + gap.across * other.distance, facing(other.normal, gap.across), rays) : 0;
}

}  // namespace

Slits::Passage Slits::passage_at(const Edge& edge, const Gap& gap) {
  const Vec3 middle = place_along(edge, gap, 0.5F) + gap.across * (gap.width / 2);
  if (const Known* known = std::ranges::find(known_, middle, &Known::middle); known != known_.end())
    return {known->passage};
  // The answer serves every sound, so it must not look through any one's body.
  const SkippedBody skipped{rays_, 0};
  float passage = widest_along(edge, gap, rays_);
  // A level outline would run along a slit between a lintel and the leaf before it, and miss the doorway below.
  const bool is_level = std::abs(edge.along.y) < 0.5F && std::abs(gap.across.y) < 0.5F;
  if (passage < doorway_width && !is_level) {
    if (rays_.left() < rays_for_a_slit) return {passage, true};
    passage = std::max(passage, passage_round_lips(edge, gap, rays_));
  }
  if (rays_.refused()) return {gap.width, true};
  if (known_.full()) known_.erase(0);
  known_.push_back({middle, passage});
  return {passage};
}

void Slits::plug(const Edge& edge, Vec3 from, Vec3 to, float share) {
  if (!rays_.between(from, to, 0)) rays_.plug_crack(lerp(from, to, share), edge.along);
}

void Slits::forget(const Box& box) {
  const Box near = box.grown(largest_free_solid + doorway_width);
  known_.erase_if([&](const Known& known) { return near.contains(known.middle); });
}

}  // namespace knell::acoustics
