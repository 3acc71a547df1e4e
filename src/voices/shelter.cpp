#include "voices/shelter.hpp"

#include <cmath>
#include <numbers>

namespace knell {

bool ShelterFinder::is_under_sky(Vec3 point, BodyId body, const Geometry& geometry) const {
  constexpr float highest_roof = 100;  // Metres.
  const Ray ray{space_.to_game(point), space_.direction_to_game({0, 1, 0}), highest_roof / space_.metres_per_unit,
                body};
  RayHit hit;
  geometry.cast({&ray, 1}, {&hit, 1});
  return !hit;
}

/// Most of its top is under the sky.
bool ShelterFinder::is_outdoors(const Emitter& emitter, const Geometry& geometry) const {
  const Extent& box = *emitter.extent;
  int open = 0;
  for (const float x : {0.17F, 0.5F, 0.83F}) {
    for (const float z : {0.17F, 0.5F, 0.83F}) {
      const Vec3 top{std::lerp(box.low.x, box.high.x, x), box.high.y - 0.05F, std::lerp(box.low.z, box.high.z, z)};
      open += is_under_sky(emitter.position + top, emitter.body, geometry) ? 1 : 0;
    }
  }
  return open >= 5;
}

void ShelterFinder::search(Emitter& emitter, std::uint8_t listener, const AcousticListener& ears,
                           const AcousticModel& acoustics) {
  constexpr int first_tries = 96, tries_an_update = 4, most_misses = 160;
  Extent& box = *emitter.extent;
  Extent::Shelter& shelter = box.shelters[listener];
  const Vec3 from = ears.position - emitter.position, nearest = box.nearest(from);
  if (is_under_sky(emitter.position + nearest, ears.body, *acoustics.geometry())) {
    shelter = {.searched_from = from};
    return;
  }
  const bool is_first = !shelter.spot;
  if (is_first) shelter.spot = {nearest.x, box.high.y, nearest.z};
  if (is_first || distance(from, shelter.searched_from) > 0.3F) shelter = {shelter.spot, from};
  if (shelter.misses > most_misses) return;

  const auto level_from = [&](Vec3 spot) {
    const Arrival arrival = acoustics.estimate({.position = emitter.position + spot, .listener = listener});
    return arrival.gain / (1 + arrival.distance);
  };
  float best = level_from(*shelter.spot);
  for (int attempt = 0; attempt < (is_first ? first_tries : tries_an_update); ++attempt) {
    // In turn anywhere from 0.5 to 30 m round the listener, and a short step from the best so far.
    const bool wide = attempt % 2 == 0;
    const float angle = random_.uniform(0, 2 * std::numbers::pi_v<float>);
    const float reach = wide ? 0.5F * std::pow(60.0F, random_.uniform()) : random_.uniform(0, 2);
    const Vec3 centre = wide ? from : Vec3{shelter.spot->x, from.y, shelter.spot->z};
    const Vec3 spot = box.nearest(centre + Vec3{std::cos(angle), 0, std::sin(angle)} * reach);
    ++shelter.misses;
    if (!is_under_sky(emitter.position + spot, ears.body, *acoustics.geometry())) continue;
    if (const float level = level_from(spot); level > 1.03F * best) {
      best = level;
      shelter = {spot, from};
    }
  }
}

void ShelterFinder::update(Emitter& emitter, const Listeners& listeners, const AcousticModel& acoustics,
                           float seconds) {
  Extent& box = *emitter.extent;
  const Geometry* geometry = acoustics.geometry();
  space_ = listeners[0].space();
  box.until_survey -= seconds;
  if (geometry == nullptr || box.until_survey <= 0) {
    box.outdoors = geometry != nullptr && is_outdoors(emitter, *geometry);
    box.until_survey = geometry != nullptr ? 1 : 0;
    // A door may have opened since.
    for (Extent::Shelter& shelter : box.shelters) shelter.misses /= 2;
  }
  if (!box.outdoors) box.shelters = {};
  for (std::size_t i = 0; i < listeners.size() && box.outdoors; ++i)
    search(emitter, static_cast<std::uint8_t>(i), listeners.ears()[i], acoustics);
}

}  // namespace knell
