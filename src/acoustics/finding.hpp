#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "acoustics/arrival.hpp"
#include "acoustics/diffraction.hpp"
#include "acoustics/level.hpp"
#include "acoustics/walls.hpp"

namespace knell::acoustics {

/// What the rays last found of one sound. It is all relative to the straight line, so that it holds while things move,
/// and it is all that the game's thread needs while a job has the rest.
struct Finding {
  Bands bands = all_bands(1);  ///< The first arrival's amplitude, over that of the straight line in the open.
  float round = 0;             ///< From 0 for straight, or through walls, to 1 for by the way round.
  float detour = 0;            ///< Metres more than the straight line.
  float nearer = 0;            ///< Metres by which it seems nearer than it is.
  Vec3 swerve{};               ///< Added to the straight line's direction.
  float spread = 0;
  bool is_walled = false;

  std::int8_t reverb = -1;  ///< Of `RoomMix::reverbs`.
  float reverberation = 0;  ///< Its amplitude at the listener.
  float send = 0;           ///< That, before the reverb's own gain.
  float indoors = 0;
  float extra_treble = 0;  ///< One less than `Arrival::reverb_treble`.
  std::array<float, max_acoustic_listeners> at_listeners{};

  /// Sets `swerve` and `nearer` for a sound that comes round `bend`.
  void aim(Vec3 listener, Vec3 bend, Vec3 source);
};

/// Sets a finding's first arrival to the louder, in each band, of what comes through the air and through walls.
void weigh_first_arrival(Finding& finding, const AirArrival& air, const Transmission& walls, const WallScan& scan,
                         float straight, const Surfaces& surfaces, const AcousticSettings& settings);

/// One side of a portal.
struct PortalSide {
  Vec3 place{};
  float liveness = 0;  ///< The energy of a sound's reflections close by it.
  float enclosure = 0;
};

/// Few of the cells' rays find a slit, or a door from outdoors, so their `energy` through it is a rough figure. This
/// weighs it against what the portal's own area and the two rooms give.
float steadied_by_portal(float energy, const Portal& portal, const PortalSide& first, const PortalSide& second);

/// The walls' answer, or the game's own in its place.
Transmission transmission_along(const WallScan& scan, Vec3 listener, Vec3 source, BodyId body, const RayCaster& rays,
                                const WallQuery& query, bool physical);

/// A first arrival from what a level already knows. It teaches the level nothing.
struct Glimpse {
  Finding finding{};
  Vec3 first_bend{}, last_bend{};
  float length = 0;  ///< Of its way.
  float walls = 0;   ///< The energy that walls pass at 1 kHz; 0 in sight.
  bool has_way = true;
  Portal portal{};
};
struct GlimpseQuestion {
  Vec3 from{}, to{};  ///< `from` is where the router starts, or near it.
  DistanceCurve curve{};
  BodyId body = 0;
  bool pulls_way = false;  ///< For some tens of rays. Otherwise the way goes from node to node.
  /// The energy that is known to follow, over that of the straight line in the open. Where it drowns what could come
  /// round the walls, their edges are left out.
  float reverberation = 0;
  std::span<const Mirror> mirrors{};  ///< Those that `from` sees.
};
Glimpse glimpse(const GlimpseQuestion& question, Level& level, const Router& router, const WallQuery& query,
                const AcousticSettings& settings);

}  // namespace knell::acoustics
