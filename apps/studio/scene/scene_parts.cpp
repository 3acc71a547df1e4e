#include "scene/scene_parts.hpp"

#include <QSet>
#include <array>
#include <cmath>

namespace knell::studio {

PartKind part_kind(const Place& part) {
  if (part.is_root()) return PartKind::scene;
  const std::string list = part.parent().key();
  if (list == "emitters") return PartKind::emitter;
  if (list == "geometry") return part["box"] ? PartKind::box : PartKind::mesh;
  if (list == "bodies") return PartKind::body;
  if (list == "sounds") return PartKind::sound;
  return list == "materials" ? PartKind::material : PartKind::listener;
}

QString part_title(const Place& part) {
  const PartKind kind = part_kind(part);
  if (kind == PartKind::sound || kind == PartKind::material) return to_qt(part.key());
  if (QString name = part["name"].text(); !name.isEmpty() && kind != PartKind::scene) return name;
  if (kind == PartKind::mesh) return name_of_file(part["mesh"].text());
  constexpr std::array names{"Scene", "Listener", "Emitter", "Box", "Mesh", "Body"};
  const QString name = names.at(static_cast<std::size_t>(kind));
  return part.index() ? name + ' ' + QString::number(*part.index() + 1) : name;
}

Glyph part_glyph(const Place& part) {
  using enum Glyph;
  constexpr std::array glyphs{scene, listener, emitter, box, mesh, dice, sound, material};
  return glyphs.at(static_cast<std::size_t>(part_kind(part)));
}

std::vector<Place> parts_of(Document& scene) {
  const Place root{scene};
  std::vector<Place> parts{root, root["listener"]};
  for (const char* list : {"emitters", "geometry", "bodies", "sounds", "materials"}) {
    for (Place& part : root[list].children()) parts.push_back(std::move(part));
  }
  return parts;
}

std::optional<Vec3> position_of(const Place& part) {
  const PartKind kind = part_kind(part);
  if (kind == PartKind::box) return lerp(bounds_of(part).min, bounds_of(part).max, 0.5F);
  const bool placed =
      kind == PartKind::listener || kind == PartKind::body || (kind == PartKind::emitter && part["position"]);
  return placed ? std::optional{part["position"].point()} : std::nullopt;
}

MeshBox bounds_of(const Place& part) {
  if (part_kind(part) == PartKind::box) return {part["box"]["min"].point(), part["box"]["max"].point()};
  const auto radius = static_cast<float>(part["sphere"].number(0.25));
  const Vec3 centre = part["position"].point(), half = part["box"].point(Vec3{2, 2, 2} * radius) / 2;
  return {centre - half, centre + half};
}

void shift_part(const Place& part, Vec3 by) {
  if (!position_of(part)) return;
  const Place box = part["box"];
  for (const Place& point :
       part_kind(part) == PartKind::box ? std::vector{box["min"], box["max"]} : std::vector{part["position"]}) {
    set_ground_point(point, point.point() + by);
  }
}

void set_ground_point(const Place& point, Vec3 value) {
  if (!point) point.set(Vec3{});
  point.item(0).set(std::round(value.x * 1e3) / 1e3 + 0.0);  // Adding 0 turns -0 into 0.
  point.item(2).set(std::round(value.z * 1e3) / 1e3 + 0.0);
}

std::string unused_part_name(Document& scene, const QString& stem) {
  QSet<QString> taken;
  for (const Place& part : parts_of(scene)) taken << part_title(part).toLower();
  QString name = stem;
  for (int number = 2; taken.contains(name.toLower()); ++number) name = stem + ' ' + QString::number(number);
  return name.toStdString();
}

}  // namespace knell::studio
