#include "acoustics/zones.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

constexpr double zone_probe_period = 4;  // Seconds.
/// A zone takes another's place only if it is this much louder, so that two do not keep swapping.
constexpr float takeover_ratio = 2;

}  // namespace

void Zones::clear() {
  for (Zone& zone : zones_) zone = {};
  tails_ = {};
}

bool Zones::contains(const Zone& zone, Vec3 position) {
  // The limit keeps out sounds that see the anchor through a door, from far into the next room.
  const RoomFigures& room = zone.meter.figures();
  const float radius = !zone.meter.has_figures() ? 6 : room.enclosure < 0.7F ? 40 : 2 + 1.5F * room.size;
  return distance_squared(zone.anchor, position) < squared(radius) &&
         rays_.sees(zone.anchor, position, short_of_the_sound);
}

ZoneTicket Zones::join(ZoneTicket current, Vec3 position, float loudness) {
  FixedList<const Zone*, max_zones> nearest;
  for (const Zone& zone : zones_) {
    if (zone.serial != 0) nearest.push_back(&zone);
  }
  nearest.sort_by([&](const Zone* zone) {
    return distance_squared(zone->anchor, position) * (zone->serial == current.serial ? 0.5F : 1);
  });
  for (std::size_t i = 0; i < std::min<std::size_t>(nearest.size(), 5); ++i) {
    if (contains(*nearest[i], position)) return ticket_for(*nearest[i]);
  }
  return rays_.left() < 16 ? current : open(position, loudness);
}

ZoneTicket Zones::open(Vec3 position, float loudness) {
  Zone& zone = *std::ranges::min_element(zones_, {}, [](const Zone& z) { return z.slot < 0 ? z.loudness : endless; });
  if (zone.loudness * takeover_ratio > loudness) return {};
  // An anchor away from the walls sees more of its room, and less of the next.
  Vec3 anchor = position + upward * 0.02F;
  for (const Vec3 axis : {upward, Vec3{1, 0, 0}, Vec3{0, 0, 1}}) {
    const auto free = [&](Vec3 direction) { return std::min(rays_.cast(anchor, direction, 3).distance, 3.0F); };
    const float ahead = free(axis);
    anchor += axis * ((ahead - free(-axis)) / 2);
  }
  zone = {.serial = ++last_serial_, .anchor = anchor, .loudness = loudness};
  return ticket_for(zone);
}

bool Zones::measure_now(ZoneTicket ticket, int probes) {
  Zone& zone = zones_[ticket.zone];
  if (!holds(ticket) || zone.meter.has_figures()) return false;
  zone.around.settle(rays_, surfaces_, zone.anchor, 2);
  zone.meter.settle(rays_, surfaces_, random_, zone.anchor, zone.around.layout().doorways, probes);
  return true;
}

bool Zones::step(double now) {
  if (!holds(measuring_)) {
    const auto need = [now](const Zone& zone) {
      if (zone.serial == 0) return 0.0;
      if (!zone.meter.has_figures()) return 1e6 * (1 + zone.loudness);
      return zone.slot >= 0 && zone.loudness > 0 ? (now - zone.measured_at) / zone_probe_period : 0.0;
    };
    const Zone& neediest = *std::ranges::max_element(zones_, {}, need);
    if (need(neediest) < 1) return false;
    measuring_ = ticket_for(neediest);
  }
  Zone& zone = zones_[measuring_.zone];
  if (zone.rounds_owed > 0) {
    zone.rounds_owed -= zone.around.step(rays_, surfaces_, zone.anchor) ? 1 : 0;
    return true;
  }

  if (zone.meter.step(rays_, surfaces_, random_, zone.anchor, zone.around.layout().doorways)) {
    zone.rounds_owed = 1;
    // One probe is a rough guess, so the first few follow each other closely.
    zone.measured_at = ++zone.probes < 6 ? now - zone_probe_period : now;
    measuring_ = {};
  }
  return true;
}

void Zones::add_loudness(ZoneTicket ticket, float loudness) {
  if (holds(ticket)) zones_[ticket.zone].loudness_now += loudness;
}

bool Zones::offer_slot(Zone& zone) {
  std::array<Zone*, max_other_rooms> holders{};
  for (Zone& other : zones_) {
    if (other.slot >= 0) holders[static_cast<std::size_t>(other.slot)] = &other;
  }
  const auto weakest = std::ranges::min_element(holders, {}, [](const Zone* z) { return z ? z->loudness : -1; });
  if (*weakest != nullptr) {
    if ((*weakest)->loudness * takeover_ratio > zone.loudness) return false;
    (*weakest)->slot = -1;
  }
  zone.slot = static_cast<int>(weakest - holders.begin());
  return true;
}

void Zones::share_out_slots(float seconds) {
  const float kept = std::exp(-seconds);
  FixedList<Zone*, max_zones> waiting;
  for (Zone& zone : zones_) {
    const float now = std::exchange(zone.loudness_now, 0.0F);
    zone.loudness = std::max(now, zone.loudness > 1e-9F ? zone.loudness * kept : 0);
    if (now > 0 && zone.slot < 0 && zone.meter.has_figures()) waiting.push_back(&zone);
  }
  waiting.sort_by([](const Zone* zone) { return -zone->loudness; });
  for (Zone* zone : waiting) {
    if (!offer_slot(*zone)) break;
  }
  for (const Zone& zone : zones_) {
    if (zone.slot >= 0) tails_[static_cast<std::size_t>(zone.slot)] = zone.meter.figures().tail;
  }
}

}  // namespace knell::acoustics
