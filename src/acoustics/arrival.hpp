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
inline constexpr std::size_t max_acoustic_listeners = 4;
/// Reverbs, shared by all listeners. One listener uses at most `max_reverbs_alone` of them.
inline constexpr std::size_t max_reverbs = 8, max_reverbs_alone = 5;
inline constexpr std::size_t max_echoes = 8;
/// Sounds that have early reflections of their own.
inline constexpr std::size_t max_reflected_sounds = 4;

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
  std::optional<float> transmission{};  ///< Set by hand, in place of occlusion and diffraction.
  std::uint8_t listener = 0;            ///< Whom it is mixed for. When this changes, its arrival steps.
};

struct ReverbSend {
  std::uint8_t reverb = 0;  ///< An index of `RoomMix::reverbs`. It changes only while the gain is 0.
  float gain = 0;           ///< On the sound as it is at its source: the distance curve is already in it.
};

/// How a sound reaches its listener, without air loss on the first arrival. Doppler should follow the sound's true
/// position, not this one.
struct Arrival {
  Vec3 position{};       ///< Where it seems to come from: the door, if that is the path.
  float distance = 0;    ///< Metres travelled, which also set its delay. Never less than the straight line.
  float gain = 1;        ///< One figure for `bands`, to rank and describe it by.
  bool muffled = false;  ///< It comes mostly through a wall.

  /// The first 10 ms has the amplitude `curve.gain(distance) * bands[octave]`. A near floor or wall takes it over 1.
  Bands bands = all_bands(1);
  float spread = 0;  ///< 0 is a point and 1 is all round. Two doors are wider than one.
  /// All that follows those 10 ms, but for its own early reflections. There are two while it changes rooms.
  std::array<ReverbSend, 2> sends{};
  float echo_send = 0;           ///< Likewise into `RoomMix::echoes`.
  float reverb_treble = 1;       ///< A further gain on `sends` at 8 kHz, since sounds that share a reverb differ there.
  std::int8_t reflections = -1;  ///< An index of `RoomMix::reflections`. It changes only while their gains are 0.
  float indoors = 0;             ///< At the sound, from 0 under open sky to 1.
  /// Roughly its whole amplitude at each listener, distance included, for choosing one. Zero for a lone listener.
  std::array<float, max_acoustic_listeners> at_listeners{};
};

struct RoomTail {
  Bands rt60{};         ///< Seconds. May be 0 while `wet` is.
  float wet = 0;        ///< The square root of the impulse response's energy at 1 kHz, with the reverb scale applied.
  float pre_delay = 0;  ///< Seconds from the first arrival until the tail begins, up to 0.1.
};

/// The reverberation of one place, as one listener hears it. `tail.wet` is a gain on the reverb's output, so that a
/// tail which is ringing follows the listener: it may be over 1, and falls as they leave the room.
struct RoomReverb {
  RoomTail tail{};              ///< Kept after its last sound ends, until it has died away or another place needs it.
  Bands colour = all_bands(1);  ///< The square root of each octave's energy over that of 1 kHz, air loss included.
  Vec3 direction{0, 0, -1};     ///< From the listener, in world space.
  float spread = 1;             ///< 0 is a point and 1 is all round.
  std::uint8_t listener = 0;
};

struct EchoTap {
  float delay = 0;           ///< Seconds after the first arrival, up to 0.5.
  float gain = 0;            ///< 0 for a free slot. A slot goes through 0 before it serves another wall.
  Vec3 direction{0, 0, -1};  ///< From the listener, in world space.
};

/// One sound's early reflections. Their gains are on the sound as it is at its source, without air loss.
using EarlyReflections = std::array<EchoTap, max_echoes>;

struct RoomMix {
  std::array<EchoTap, max_echoes> echoes{};  ///< Those of a room that is set by hand, which all sounds share.
  std::array<RoomReverb, max_reverbs> reverbs{};
  std::array<EarlyReflections, max_reflected_sounds> reflections{};
};

}  // namespace knell
