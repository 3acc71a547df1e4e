#include "acoustics/openings.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

namespace knell::acoustics {
namespace {

template <class Visit>
void for_each_opening(const Edges& edges, Visit visit) {
  for (const Edge& edge : edges.all()) {
    for (const Gap& gap : edge.gaps) {
      if (!gap.is_opening) continue;
      visit(Opening{.middle = edge.at((gap.low + gap.high) / 2) + gap.across * (gap.width / 2),
                    .normal = cross(edge.along, gap.across),
                    .across = gap.across,
                    .along = edge.along,
                    .width = gap.width,
                    .height = gap.high - gap.low});
    }
  }
}

/// A hole has a frame in each face of its wall, and each frame has up to four edges.
bool is_same_hole(const Opening& known, const Opening& other) {
  return std::abs(known.depth_of(other.middle)) < thickest_wall && known.frames(other.middle) &&
         std::abs(dot(known.normal, other.normal)) > 0.9F;
}

}  // namespace

float Opening::share_from(Vec3 point) const {
  const float x = dot(middle - point, across), y = dot(middle - point, along), z = std::abs(depth_of(point));
  // The solid angle of a rectangle with one corner straight ahead.
  const auto corner = [z](float a, float b) { return std::atan2(a * b, z * std::sqrt(a * a + b * b + z * z)); };
  const auto side = [&](float a) { return corner(a, y + height / 2) - corner(a, y - height / 2); };
  return (side(x + width / 2) - side(x - width / 2)) / (4 * half_turn);
}

FixedList<Vec3, 2 * max_openings> Openings::catch_up_with(const Edges& edges) {
  revision_ = edges.revision();
  const auto number_of = [&](const Opening* slot) { return static_cast<std::size_t>(slot - slots_.begin()); };
  std::bitset<max_openings + 1> stands;
  for_each_opening(edges, [&](const Opening& found) { stands[number_of(std::ranges::find(slots_, found))] = true; });
  FixedList<Vec3, 2 * max_openings> changed;
  for (Opening& slot : slots_) {
    if (slot.width > 0 && !stands[number_of(&slot)]) changed.push_back(std::exchange(slot, {}).middle);
  }
  for_each_opening(edges, [&](const Opening& found) {
    if (std::ranges::any_of(slots_, [&](const Opening& known) { return is_same_hole(known, found); })) return;
    // A new slot comes first, since a sound may remember one that has just been freed.
    Opening* const free = slots_.push_back({}) ? &slots_.back() : std::ranges::find(slots_, 0.0F, &Opening::width);
    if (free == slots_.end()) return;
    *free = found;
    changed.push_back(found.middle);
  });
  return changed;
}

NearOpenings::NearOpenings(const Openings& all, Vec3 place, float reach) : place_(place) {
  for (OpeningId id = 0; id < all.slots().size(); ++id) {
    const Opening& opening = all[id];
    const auto past = [&](Vec3 axis, float size) {
      return squared(std::max(std::abs(dot(place - opening.middle, axis)) - size / 2, 0.0F));
    };
    const Near found{
        id, past(opening.normal, 0) + past(opening.across, opening.width) + past(opening.along, opening.height)};
    if (opening.width == 0 || found.distance_squared > squared(reach)) continue;
    if (!near_.push_back(found) && found.distance_squared < near_.back().distance_squared) near_.back() = found;
    near_.sort_by([](const Near& any) { return any.distance_squared; });
  }
}

}  // namespace knell::acoustics
