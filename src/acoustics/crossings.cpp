#include "acoustics/crossings.hpp"

#include <algorithm>
#include <cmath>

namespace knell::acoustics {

void Crossings::count(NodeId id, const Cells::Cell& cell, Vec3 centre, const Openings& openings) {
  if (id >= by_cell_.size()) by_cell_.resize(id + 1U);
  List& list = by_cell_[id];
  list.clear();
  list.spoke_share = 1 / std::max(static_cast<float>(cell.spokes.size()), 1.0F);
  const auto take = [&](Vec3 from, const Cells::Sample& ray, std::uint16_t Crossing::* rays) {
    cell.openings.for_each_crossed(openings, from, ray.end, [&](OpeningId opening) {
      const Crossing found{opening, openings[opening].depth_of(ray.end) > 0, ray.owner};
      Crossing* const known = std::ranges::find_if(list, [&](const Crossing& any) {
        return any.opening == opening && any.to == found.to && any.ends_in_front == found.ends_in_front;
      });
      if (known != list.end() || list.push_back(found)) ++(known->*rays);
    });
  };
  for (const Cells::Sample& spoke : cell.spokes) take(centre, spoke, &Crossing::spokes);
  std::array<float, max_openings> counted{};
  for (const Crossing& crossing : list) counted[crossing.opening] += crossing.spokes * list.spoke_share;
  for (Crossing& crossing : list) {
    const Opening& opening = openings[crossing.opening];
    // The centre may lie right before it, but stands for sounds all over the cell.
    const float at_half_radius = opening.area() / (half_turn * squared(cell.radius));
    const float true_part = std::min(opening.share_from(centre), at_half_radius) / counted[crossing.opening];
    crossing.surplus = crossing.spokes * list.spoke_share * std::max(1 - true_part, 0.0F);
  }
  for (const Cells::Sample& bounce : cell.bounces) {
    if (bounce.state != Cells::Sample::State::uncast) take(cell.spokes[bounce.spoke].end, bounce, &Crossing::bounces);
  }
}

void Crossings::measure(std::span<const float> densities, const Openings& openings) {
  std::array<float, max_openings> counted{}, bounces{};
  for (std::size_t cell = 0; cell < by_cell_.size(); ++cell) {
    for (Crossing& crossing : by_cell_[cell]) {
      const float density = densities[cell] + (crossing.to != no_node ? densities[crossing.to] : 0);
      crossing.area = crossing.bounces > 0 ? crossing.bounces / density : 0;
      counted[crossing.opening] += crossing.area;
      bounces[crossing.opening] += crossing.bounces;
    }
  }
  for (OpeningId id = 0; id < max_openings; ++id) {
    // A count that is further out than chance allows shows bars, an arch or something standing in the frame.
    const float most = 1 + 4 / std::sqrt(bounces[id] + 1);
    areas_[id] = std::clamp(openings[id].area(), counted[id] / most, counted[id] * most);
  }
  for (List& list : by_cell_) {
    for (Crossing& crossing : list) {
      if (crossing.bounces == 0) continue;
      crossing.excess = crossing.area * (areas_[crossing.opening] / counted[crossing.opening] - 1);
      crossing.area += crossing.excess;
    }
  }
}

void Crossings::look_beyond(std::span<const float> field, Beyond& beyond) const {
  beyond = {};
  for (std::size_t cell = 0; cell < by_cell_.size(); ++cell) {
    for (const Crossing& crossing : by_cell_[cell]) {
      if (crossing.bounces == 0) continue;
      const float share = crossing.area / areas_[crossing.opening];
      auto& [behind, in_front] = beyond[crossing.opening];
      (crossing.ends_in_front ? behind : in_front) += share * field[cell];
      if (crossing.to != no_node) (crossing.ends_in_front ? in_front : behind) += share * field[crossing.to];
    }
  }
}

float Crossings::reflected_at(const Outlook& outlook, NodeId cell, float at_centre, std::span<const float> field,
                              const Beyond& beyond) const {
  if (cell >= by_cell_.size()) return at_centre;
  const List& list = by_cell_[cell];
  // Of the room itself: what the centre gets from it, and the shares of all directions that it fills from each place.
  float own = at_centre, from_centre = 1, from_point = 1, through = 0;
  for (const OpeningSeen& seen : outlook) {
    if (areas_[seen.opening] == 0) continue;
    for (const Crossing& crossing : list) {
      if (crossing.opening != seen.opening) continue;
      from_centre -= crossing.spokes * list.spoke_share;
      if (crossing.to != no_node) own -= 4 * crossing.spokes * list.spoke_share * field[crossing.to];
    }
    from_point -= seen.share;
    through += 4 * seen.share * beyond[seen.opening][seen.is_from_front ? 0 : 1];
  }
  return std::max(own, 0.0F) * std::max(from_point, 0.0F) / std::max(from_centre, 0.1F) + through;
}

}  // namespace knell::acoustics
