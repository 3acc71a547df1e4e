#pragma once

#include <optional>

#include "knell/material.hpp"
#include "sound/struck/shape_modes.hpp"
#include "sound/struck/textures.hpp"

namespace knell::struck {

/// Metres across an object of size 1.
inline constexpr float usual_metres = 0.5F;

/// How things of one of the built-in materials are usually made.
struct Construction {
  Solid usual{.size = {0.5F, 0.35F, 0.06F}};  ///< Of size 1.
  float wall = 0;                             ///< Over its longest side, of a bulky thing. 0 if such things are solid.
  Solid floor{.size = {1, 0.7F, 0.04F}};      ///< The part of a floor or a wall that a blow sets ringing.
  float floor_loss = 60;                      ///< What its mounting adds to each mode's loss.
  float floor_gain = 1;                       ///< How much of a blow it radiates.
  float grit = 0.4F;                          ///< How loudly a sole scuffs it.
  const Texture* loose = nullptr;             ///< A step on it, if it gives underfoot.
  const Texture* breaking = &textures::tearing;
};

const Construction& construction_of(const Timbre& timbre);

/// Of its material, without its hollow.
float volume_of(const Solid& solid);

/// What rings.
struct Resonator {
  Solid solid{};
  bool is_floor = false;
  bool is_given = false;  ///< Its shape is not just its material's usual one.

  /// 1 is half a metre.
  float size() const { return solid.longest() / usual_metres; }

  friend auto operator<=>(const Resonator&, const Resonator&) = default;
};

/// `metres` is the longest side of a body that has no shape, and 0 for a floor or a wall.
Resonator resonator_of(const MaterialDesc& material, const Shape& shape, float metres, std::optional<float> mass);

/// How a body answers a blow, wherever it lands.
struct Resonance {
  struct Partial {
    Mode mode{};
    std::array<std::uint8_t, 3> waves{};
  };

  FixedList<Partial, 2 * most_shape_modes> partials{};
  DecayingNoise rest{};
};

Resonance resonance_of(const MaterialDesc& material, const Resonator& resonator);

}  // namespace knell::struck
