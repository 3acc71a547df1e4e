#pragma once

#include <cstdint>

#include "knell/material.hpp"
#include "knell/samples.hpp"
#include "knell/sound.hpp"

namespace knell {

inline constexpr float min_object_size = 0.05F, max_object_size = 20;

struct ImpactParams {
  float strength = 0.7F;   ///< 0 to 1. Harder is louder and brighter.
  float size = 1;          ///< Twice the size rings an octave lower. 1 is about half a metre across.
  std::uint64_t seed = 1;  ///< Moves frequencies by up to 3 %, and amplitudes and phases.

  friend bool operator==(const ImpactParams&, const ImpactParams&) = default;
};

struct FootstepParams {
  float strength = 0.5F;  ///< 0 to 1: about 0.4 for a walk, 0.7 for a sprint and 1 for a landing.
  std::uint64_t seed = 1;

  friend bool operator==(const FootstepParams&, const FootstepParams&) = default;
};

enum class Rubbing : std::uint8_t { roll, slide };

// All of these give mono samples at 48 kHz, and the same samples for the same arguments. Any thread may call them.
// A number outside its range is clamped, and one that is not finite becomes its default.

Samples synthesize_impact(const Timbre& timbre, const ImpactParams& params = {});
/// Heel, then toe, with a scuff.
Samples synthesize_footstep(const Timbre& ground, const FootstepParams& params = {});
/// A steady texture whose end runs into its start. Its length, about two seconds, depends on the seed, so that two of
/// them played together do not repeat.
Samples synthesize_rubbing(const Timbre& timbre, Rubbing how, std::uint64_t seed = 1);

/// A sound that is made on first use; or the material's recording, if it has one, at the volume and pitch that the
/// parameters call for. The caller sets the category and material in `settings`.
Sound impact_sound(const MaterialDesc& material, const ImpactParams& params = {}, SoundSettings settings = {});
Sound footstep_sound(const MaterialDesc& ground, const FootstepParams& params = {}, SoundSettings settings = {});

}  // namespace knell
