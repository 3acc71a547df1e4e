#pragma once

#include <array>
#include <string_view>

#include "knell/material.hpp"

/// The keys and ranges of a material's numbers. A file outside them is refused, and code is clamped.
namespace knell {

template <class Part>
struct MaterialNumber {
  std::string_view name;
  float Part::* field;
  float low = 0, high = 1;
};

inline constexpr auto material_numbers = std::to_array<MaterialNumber<MaterialDesc>>({
    {"scattering", &MaterialDesc::scattering},
    {"sheet_thickness", &MaterialDesc::sheet_thickness, 0.001F, 10},
    {"density", &MaterialDesc::density, 1, 30000},
    {"stiffness", &MaterialDesc::stiffness, 1e4F, 2e12F},
    {"restitution", &MaterialDesc::restitution},
    {"friction", &MaterialDesc::friction, 0, 10},
});

inline constexpr auto timbre_numbers = std::to_array<MaterialNumber<Timbre>>({
    {"base_hz", &Timbre::base_hz, 20, 20000},
    {"ring", &Timbre::ring, 0.002F, 10},
    {"damping", &Timbre::damping, 0, 2},
    {"tilt", &Timbre::tilt, -2, 4},
    {"beat_hz", &Timbre::beat_hz, 0, 100},
    {"noise", &Timbre::noise},
    {"noise_hz", &Timbre::noise_hz, 20, 20000},
    {"noise_ring", &Timbre::noise_ring, 0.002F, 10},
    {"grains", &Timbre::grains, 0, 10000},
    {"bubbles", &Timbre::bubbles},
    {"hardness", &Timbre::hardness},
    {"level", &Timbre::level},
});

}  // namespace knell
