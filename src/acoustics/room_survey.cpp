#include "acoustics/room_survey.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "acoustics/surroundings.hpp"

namespace knell::acoustics {
namespace {

constexpr std::size_t points_measured_alone = 16;
constexpr float least_sharing_reach = 1, most_sharing_reach = 8;  // Metres.

RoomFigures measure_room_at(RayCaster& rays, Vec3 position) {
  Surroundings around;
  around.settle(rays, position, rounds_to_settle);
  DecayMeter meter;
  // Its own generator keeps the engine's sequence the same whatever is asked.
  Random random;
  meter.settle(rays, random, position, around.layout().doorways, probes_to_settle_room);
  return meter.figures();
}

}  // namespace

RoomSurvey::Outlook::Outlook(RayCaster& rays, Vec3 from) : position(from) {
  for (std::size_t i = 0; i < landmarks.size(); ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(landmarks.size());
    const Vec3 direction{std::cos(angle), 0, std::sin(angle)};
    const float free = std::min(rays.cast(from, direction, most_sharing_reach).distance, most_sharing_reach);
    landmarks[i] = from + direction * (0.9F * free);
  }
}

bool RoomSurvey::Outlook::is_mostly_seen_from(RayCaster& rays, Vec3 other) const {
  const auto is_seen = [&](Vec3 landmark) { return rays.sees(other, landmark); };
  return 4 * std::ranges::count_if(landmarks, is_seen) > 3 * std::ssize(landmarks);
}

Vec3 RoomSurvey::Outlook::clear_of_walls(RayCaster& rays) const {
  constexpr float nearby = 2;  // Metres.
  Vec3 sum{};
  for (const Vec3 landmark : landmarks)
    sum += (landmark - position) * (nearby / std::max(distance(landmark, position), nearby));
  const Vec3 clear = position + sum * (2 / static_cast<float>(landmarks.size()));
  return rays.sees(position, clear) && is_mostly_seen_from(rays, clear) ? clear : position;
}

const RoomSurvey::Measured* RoomSurvey::neighbour_of(RayCaster& rays, const Outlook& outlook, BodyId body) const {
  if (measured_.size() < points_measured_alone) return nullptr;
  const auto is_neighbour = [&](const Measured& other) {
    const Vec3 there = other.outlook.position;
    const float reach = std::clamp(other.figures.size, least_sharing_reach, most_sharing_reach);
    return other.body == body && distance(there, outlook.position) < reach &&
           rays.sees_both_ways(there, outlook.position, short_of_the_sound) &&
           other.outlook.is_mostly_seen_from(rays, outlook.position) && outlook.is_mostly_seen_from(rays, there);
  };
  const auto found = std::ranges::find_if(measured_, is_neighbour);
  return found == measured_.end() ? nullptr : &*found;
}

RoomFigures RoomSurvey::room_at(RayCaster& rays, Vec3 position, BodyId body) {
  rays.swap_source_body(body);
  const Outlook outlook{rays, position};
  const Measured* found = neighbour_of(rays, outlook, body);
  if (found == nullptr)
    found = &measured_.emplace_back(Measured{outlook, body, measure_room_at(rays, outlook.clear_of_walls(rays))});
  rays.swap_source_body(0);
  return found->figures;
}

}  // namespace knell::acoustics
