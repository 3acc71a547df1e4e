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

/// The one whose height the plan is cut at.
Place first_listener(Document& scene);

/// A box's or a volume's centre, a line's first point, a mesh's origin, or where any other part is that has a place.
std::optional<Vec3> position_of(const Place& part);
/// What holds the `min` and `max` of a box or a volume. For other parts there is nothing there.
Place corners_place(const Place& part);
/// A box's, a volume's or a body's extent.
MeshBox bounds_of(const Place& part);
/// Where a listener or a mesh faces, along the ground. Other parts do not turn.
std::optional<Vec3> facing_of(const Place& part);
void face(const Place& part, Vec3 forward);
/// To the nearest millimetre.
Json rounded(Vec3 point);
/// Along the ground, to the nearest millimetre. A part with no position stays.
void shift_part(const Place& part, Vec3 by);
/// Stores X and Z to the nearest millimetre, and leaves the height as it is written.
void set_ground_point(const Place& point, Vec3 value);

/// Ends the part of a name that a room's pieces share: "hall: north wall".
inline constexpr QLatin1String group_mark{": "};
/// These keep the timeline, and whatever else names the part, in step. A name that is taken is an error.
Status rename_part(Place& part, const QString& name);
void remove_part(const Place& part);
/// `stem`, or `stem 2` and so on if a part has that name.
std::string unused_part_name(Document& scene, const QString& stem);

}  // namespace knell::studio
