#pragma once

#include <QString>
#include <cstdint>
#include <optional>
#include <vector>

#include "document/place.hpp"
#include "knell/mesh.hpp"
#include "widgets/icons.hpp"

/// The things in a scene that can be selected, each known by its place.
namespace knell::studio {

enum class PartKind : std::uint8_t { scene, listener, emitter, box, mesh, body, sound, material };

PartKind part_kind(const Place& part);
QString part_title(const Place& part);
Glyph part_glyph(const Place& part);
/// The scene itself, its listener, then its lists.
std::vector<Place> parts_of(Document& scene);

/// Where a listener, a spatial emitter or a body is, or a box's centre.
std::optional<Vec3> position_of(const Place& part);
/// A box's or a body's extent.
MeshBox bounds_of(const Place& part);
/// Along the ground, to the nearest millimetre. A part with no position stays.
void shift_part(const Place& part, Vec3 by);
/// Stores X and Z to the nearest millimetre, and leaves the height as it is written.
void set_ground_point(const Place& point, Vec3 value);

/// `stem`, or `stem 2` and so on if a part has that name.
std::string unused_part_name(Document& scene, const QString& stem);

}  // namespace knell::studio
