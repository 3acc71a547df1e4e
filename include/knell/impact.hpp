#pragma once

#include <cstdint>
#include <optional>

#include "knell/contact.hpp"
#include "knell/material.hpp"
#include "knell/samples.hpp"
#include "knell/shape.hpp"
#include "knell/sound.hpp"

namespace knell {

inline constexpr float min_object_size = 0.05F, max_object_size = 20;

struct ImpactParams {
  float strength = 0.7F;   ///< 0 to 1. Harder is louder and brighter.
  float size = 1;          ///< Twice the size rings an octave lower. 1 is half a metre across, or `shape` as given.
  std::uint64_t seed = 1;  ///< Moves where the blow lands and how it rebounds, but no frequency.
  Shape shape{};
  std::optional<float> mass{};  ///< Kilograms. Too little for a solid `shape` makes it hollow.
  std::optional<Vec3> spot{};   ///< Where it is struck, -1 to 1 along each of its axes. Default: off centre.

  friend bool operator==(const ImpactParams&, const ImpactParams&) = default;
};

struct BreakParams {
  float strength = 0.7F;  ///< 0 to 1.
  float size = 1;         ///< This and the next three are as in `ImpactParams`.
  std::uint64_t seed = 1;
  Shape shape{};
  std::optional<float> mass{};
  int pieces = 8;  ///< The large ones, up to 64. Each brings a shower of small ones.

  friend bool operator==(const BreakParams&, const BreakParams&) = default;
};

struct FootstepParams {
  float strength = 0.5F;  ///< 0 to 1: about 0.4 for a walk, 0.7 for a sprint and 1 for a landing.
  std::uint64_t seed = 1;
  Walker walker{};

  friend bool operator==(const FootstepParams&, const FootstepParams&) = default;
};

enum class Rubbing : std::uint8_t { roll, slide };

/// Kilograms: of a solid, or of a shell if the shape says so or such things usually are.
float usual_mass(const MaterialDesc& material, const Shape& shape);

// All of these give mono samples at 48 kHz, and the same samples for the same arguments. Any thread may call them.
// A number outside its range is clamped, and one that is not finite becomes its default.

Samples synthesize_impact(const MaterialDesc& material, const ImpactParams& params = {});
/// With the stiffness and density of the built-in material that the timbre is `like`.
Samples synthesize_impact(const Timbre& timbre, const ImpactParams& params = {});
Samples synthesize_break(const MaterialDesc& material, const BreakParams& params = {});
Samples synthesize_footstep(const Timbre& ground, const FootstepParams& params = {});
/// A body of size 1 at 2 m/s, as a loop. Its length, about two seconds, depends on the seed, so that two of them played
/// together do not repeat.
Samples synthesize_rubbing(const Timbre& timbre, Rubbing how, std::uint64_t seed = 1);

/// A sound that is made on first use; or the material's recording, if it has one, at the volume and pitch that the
/// parameters call for. The caller sets the category and material in `settings`.
Sound impact_sound(const MaterialDesc& material, const ImpactParams& params = {}, SoundSettings settings = {});
Sound footstep_sound(const MaterialDesc& ground, const FootstepParams& params = {}, SoundSettings settings = {});
/// Always synthesised.
Sound break_sound(const MaterialDesc& material, const BreakParams& params = {}, SoundSettings settings = {});

}  // namespace knell
