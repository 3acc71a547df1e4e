#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "knell/falloff.hpp"

namespace knell::godot {

/// AudioStreamPlayer3D's level at a distance, as a gain on one of knell's curves, so that a migrated player keeps its
/// balance while a longer way round still takes more.
struct Attenuation {
  enum class Model : std::uint8_t { inverse, inverse_square, logarithmic, disabled, own };

  static constexpr float furthest = 1e5F;  ///< Metres. The curve fades out beyond this.

  Model model = Model::own;  ///< `own` leaves it to the sound's settings.
  float volume = 1, unit_size = 10, max_gain = 1;
  float max_distance = 0;  ///< 0 is no limit.
  DistanceCurve curve{};   ///< What the voice was played with.

  DistanceCurve fitting_curve() const {
    return {unit_size / max_gain, 2 * furthest, model == Model::disabled ? Falloff::none : Falloff::inverse};
  }

  float gain(float distance) const {
    if (model == Model::own) return volume;
    distance = std::min(distance, furthest);
    // Godot's logarithmic model takes 20 ln(units) decibels.
    constexpr std::array<float, 4> powers{1, 2, 2.302585F, 0};
    const float units = distance / unit_size + 1e-5F;
    const float law = std::min(volume * std::pow(units, -powers[static_cast<std::size_t>(model)]), max_gain);
    const float taper = max_distance > 0 ? std::max(1 - distance / max_distance, 0.0F) : 1;
    return law * taper / curve.gain(distance);
  }
};

}  // namespace knell::godot
