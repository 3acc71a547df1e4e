#include "access/surroundings.hpp"

#include <algorithm>
#include <functional>

#include "knell/material.hpp"

namespace knell::access {
namespace {

constexpr float widest_door_metres = 2.2F;
constexpr std::size_t most_main_sounds = 8;

// By the mean distance between bounces: 2.5 m in a bedroom, 4 m in a classroom and 10 m in a church.
Place place_of(const Room& room) {
  if (!room.ceiling && room.enclosure < 0.9F) return room.enclosure < 0.76F ? Place::outdoors : Place::courtyard;
  if (room.size < 3.2F) return Place::small_room;
  if (room.size < 4.8F) return Place::room;
  return room.size < 7 ? Place::large_room : Place::hall;
}

}  // namespace

Surroundings surroundings_of(const Room& room, const Head& head, const Space& space, const MaterialTable& materials) {
  Surroundings facts{.place = place_of(room), .reverb_seconds = (room.rt60[2] + room.rt60[3]) / 2};
  if (room.material && !materials[*room.material].caption.empty()) facts.material = materials[*room.material].name;
  for (const Opening& opening : room.openings) {
    const Vec3 way = head.towards(space.to_engine(opening.position));
    facts.openings.push_back({bearing_of(way), length(way), opening.width <= widest_door_metres});
  }
  std::ranges::sort(facts.openings, {}, &DescribedOpening::distance);
  return facts;
}

std::vector<DescribedSound> main_sounds(std::span<const RecentSound> sounds, const Head& head,
                                        const MaterialTable& materials, const Wording& wording) {
  std::vector<const RecentSound*> ranked;
  for (const RecentSound& sound : sounds) {
    if (sound.kind != CueKind::ping && !sound.own_step) ranked.push_back(&sound);
  }
  std::ranges::sort(ranked, std::greater{},
                    [](const RecentSound* sound) { return importance(sound->priority, sound->loudness); });
  ranked.resize(std::min(ranked.size(), most_main_sounds));
  std::vector<DescribedSound> described;
  for (const RecentSound* sound : ranked) {
    DescribedSound& facts = described.emplace_back();
    facts.caption = caption_of(sound->cue(), materials, wording);
    facts.muffled = sound->muffled;
    const Vec3 way = head.towards(sound->anchor);
    facts.spatial = sound->spatial && length(way) > 0.01F;
    if (!facts.spatial) continue;
    facts.bearing = bearing_of(way);
    facts.elevation = elevation_of(way);
    facts.distance = sound->distance;
  }
  return described;
}

}  // namespace knell::access
