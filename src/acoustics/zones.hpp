#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "acoustics/decay_meter.hpp"
#include "acoustics/surroundings.hpp"

namespace knell::acoustics {

/// A sound's hold on a zone. It lapses when the zone is given to another room.
struct ZoneTicket {
  std::uint32_t serial = 0;  ///< Zero is no zone.
  std::uint8_t zone = 0;
};

/// The rooms other than the listener's that sounds are in. Sounds that see the same anchor point share a zone, and the
/// loudest zones get the mixer's reverb slots.
class Zones {
 public:
  Zones(RayCaster& rays, const Surfaces& surfaces, Random& random)
      : rays_(rays), surfaces_(surfaces), random_(random) {}

  void clear();
  /// The zone that a sound is in, which may be a new one.
  ZoneTicket join(ZoneTicket current, Vec3 position, float loudness);
  /// Measures the zone with no pause, unless it has been measured. True if that took rays.
  bool measure_now(ZoneTicket ticket, int probes);
  /// Does one small step for the zone that needs it most. False if none needs one.
  bool step(double now);

  /// Each sound adds its loudness, then `share_out_slots()` ends the update.
  void add_loudness(ZoneTicket ticket, float loudness);
  void share_out_slots(float seconds);
  /// -1 if the zone has none.
  std::int8_t slot_of(ZoneTicket ticket) const {
    return static_cast<std::int8_t>(holds(ticket) ? zones_[ticket.zone].slot : -1);
  }
  /// As last measured, even if the slot's zone has gone.
  const std::array<RoomTail, max_other_rooms>& tails() const { return tails_; }

 private:
  static constexpr std::size_t max_zones = 20;

  struct Zone {
    std::uint32_t serial = 0;
    int slot = -1;
    Vec3 anchor{};
    float loudness = 0;  ///< Falls slowly, so that a short sound's tail keeps its slot.
    float loudness_now = 0;
    double measured_at = 0;
    int probes = 0;
    int rounds_owed = 2;  ///< Of looking for its doors, before the next probe.
    Surroundings around{};
    DecayMeter meter{};
  };

  bool holds(ZoneTicket ticket) const { return ticket.serial != 0 && zones_[ticket.zone].serial == ticket.serial; }
  bool contains(const Zone& zone, Vec3 position);
  ZoneTicket open(Vec3 position, float loudness);
  ZoneTicket ticket_for(const Zone& zone) const {
    return {zone.serial, static_cast<std::uint8_t>(&zone - zones_.data())};
  }
  bool offer_slot(Zone& zone);

  RayCaster& rays_;
  const Surfaces& surfaces_;
  Random& random_;
  std::array<Zone, max_zones> zones_{};
  std::array<RoomTail, max_other_rooms> tails_{};
  std::uint32_t last_serial_ = 0;
  ZoneTicket measuring_{};
};

}  // namespace knell::acoustics
