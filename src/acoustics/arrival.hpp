#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "knell/falloff.hpp"
#include "knell/geometry.hpp"
#include "knell/math.hpp"

/// What passes between the engine and `AcousticModel`, all in knell's own space.
namespace knell {

/// The cutoff of a sound that nothing dulls. At this, no filter is wanted.
inline constexpr float clear_cutoff_hz = 18000;
inline constexpr std::size_t max_other_rooms = 4;
inline constexpr std::size_t max_echoes = 8;

struct AcousticListener {
  Vec3 position{};
  BodyId body = 0;
};

struct AcousticSource {
  std::uint32_t index = 0;  ///< Stable while it plays, and below the capacity.
  bool is_new = false;      ///< Another sound had this index before. One that comes back into earshot needs no flag.
  Vec3 position{};
  BodyId body = 0;
  DistanceCurve curve{};
  float audibility = 1;  ///< Its level at the listener if nothing were in the way. Only the order counts.
  std::optional<float> transmission{};  ///< Set by hand, in place of walls and ways.
};

/// A sound's level is `curve.gain(distance) * gain`. Doppler should follow its true position, not this one.
struct Arrival {
  Vec3 position{};     ///< Where it seems to come from: the door, if that is the way.
  float distance = 0;  ///< Metres travelled. Never less than the straight line.
  float gain = 1;
  float cutoff_hz = clear_cutoff_hz;
  bool muffled = false;
  std::int8_t other_room = -1;  ///< A slot of `RoomMix::others`, or -1. It changes only while the share is 0.
  float other_share = 0;        ///< The share of the send's energy that rings there; the rest rings in the listener's.
};

struct RoomTail {
  Bands rt60{};         ///< Seconds. May be 0 while `wet` is.
  float wet = 0;        ///< The square root of the impulse response's energy, with the reverb scale applied.
  float pre_delay = 0;  ///< Seconds, up to 0.1.
};

struct OtherRoom {
  RoomTail tail{};           ///< Kept after its last sound ends, until the slot is needed for another room.
  Vec3 direction{0, 0, -1};  ///< From the listener, in world space.
  float spread = 0;          ///< 0 is a point and 1 is all round.
};

struct EchoTap {
  float delay = 0;           ///< Seconds, up to 0.5.
  float gain = 0;            ///< 0 for a free slot. A slot goes through 0 before it serves another wall.
  Vec3 direction{0, 0, -1};  ///< From the listener, in world space.
};

struct RoomMix {
  RoomTail here{};
  std::array<OtherRoom, max_other_rooms> others{};
  std::array<EchoTap, max_echoes> echoes{};
};

}  // namespace knell
