#include "acoustics/room_survey.hpp"

#include <algorithm>

#include "acoustics/tracer.hpp"

namespace knell::acoustics {

RoomSurvey::Measured RoomSurvey::measure(RayCaster& rays, const Surfaces& surfaces, Vec3 position, BodyId body) {
  Surroundings around;
  around.settle(rays, surfaces, position, rounds_to_settle);
  DecayMeter meter;
  // Its own generator keeps the engine's sequence the same whatever is asked.
  Random random;
  meter.settle(rays, surfaces, random, position, around.layout().doorways, probes_to_settle_room);
  return {position, body, around.layout().doorways, meter.figures()};
}

const RoomSurvey::Measured* RoomSurvey::neighbour_of(RayCaster& rays, Vec3 position, BodyId body) const {
  constexpr std::size_t measured_alone = 16;
  constexpr float least_reach = 1, most_reach = 8;  // Metres.
  if (measured_.size() < measured_alone) return nullptr;
  const Measured* nearest = nullptr;
  float least = most_reach;
  for (const Measured& other : measured_) {
    const float away = distance(other.position, position);
    if (other.body != body || away >= std::min(least, std::max(other.figures.size, least_reach))) continue;
    const auto is_between = [&](const Doorway& door) { return door.is_crossed_by(other.position, position); };
    if (std::ranges::any_of(other.doorways, is_between)) continue;
    if (!rays.sees_both_ways(other.position, position, short_of_the_sound)) continue;
    nearest = &other;
    least = away;
  }
  return nearest;
}

RoomFigures RoomSurvey::room_at(RayCaster& rays, const Surfaces& surfaces, Vec3 position, BodyId body) {
  rays.swap_source_body(body);
  const Measured* found = neighbour_of(rays, position, body);
  if (found == nullptr) found = &measured_.emplace_back(measure(rays, surfaces, position, body));
  rays.swap_source_body(0);
  return found->figures;
}

}  // namespace knell::acoustics
