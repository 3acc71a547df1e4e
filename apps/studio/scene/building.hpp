#pragma once

#include <cstdint>

#include "document/place.hpp"

/// Parts that are drawn on the plan from one point to another. The caller commits them.
namespace knell::studio {

enum class Tool : std::uint8_t { room, door, box, line, volume };

/// A room's corner goes to a wall that is near, so that rooms share it, or else to the half metre.
Vec3 snapped_corner(Document& scene, Vec3 point);
/// Returns the part to select. `sound` is for a line or a volume.
Result<Place> draw_part(Document& scene, Tool tool, Vec3 from, Vec3 to, const Json& sound);

}  // namespace knell::studio
