#include "scene/scene_parts.hpp"

#include <QSet>
#include <QtMath>
#include <array>
#include <cmath>

#include "mix/mix_names.hpp"

namespace knell::studio {
namespace {

double to_millimetres(float metres) { return std::round(metres * 1e3) / 1e3 + 0.0; }  // Adding 0 turns -0 into 0.

void find_texts(const Place& place, const QString& text, const QStringList& keys, std::vector<Place>& found) {
  for (const Place& child : place.children()) find_texts(child, text, keys, found);
  if (place.text() == text && keys.contains(to_qt(place.key()))) found.push_back(place);
}

/// Where the scene names the part. None if another part answers to that name too.
std::vector<Place> mentions_of(const Place& part) {
  const QString name = part_title(part);
  if (part_kind(part) == PartKind::material) return places_naming(part.document(), {MixName::material, part.key()});
  QStringList keys{"move", "turn", "play", "stop", "open", "close", "ping", "release", "pause", "resume", "on", "of"};
  if (part_kind(part) == PartKind::sound) keys << "sound" << "impact" << "footstep";
  std::vector<Place> found;
  if (!part.index() || std::ranges::count(parts_of(part.document()), name, part_title) == 1)
    find_texts(part.root(), name, keys, found);
  return found;
}

}  // namespace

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
  if (part["door"]) return door;
  if (part["along"] || part["within"]) return part["along"] ? line : volume;
  constexpr std::array glyphs{scene, listener, emitter, box, mesh, dice, sound, material};
  return glyphs.at(static_cast<std::size_t>(part_kind(part)));
}

std::vector<Place> parts_of(Document& scene) {
  const Place root{scene};
  std::vector<Place> parts{root};
  if (!first_listener(scene).index()) parts.push_back(root["listener"]);
  for (const char* list : {"listeners", "emitters", "geometry", "bodies", "sounds", "materials"}) {
    for (Place& part : root[list].children()) parts.push_back(std::move(part));
  }
  return parts;
}

Place first_listener(Document& scene) {
  const Place first = Place{scene}["listeners"].item(0);
  return first ? first : Place{scene}["listener"];
}

Place corners_place(const Place& part) { return part[part_kind(part) == PartKind::box ? "box" : "within"]; }

std::optional<Vec3> position_of(const Place& part) {
  const PartKind kind = part_kind(part);
  if (kind == PartKind::scene || kind >= PartKind::sound) return {};
  if (corners_place(part)) return lerp(bounds_of(part).min, bounds_of(part).max, 0.5F);
  if (part["along"]) return part["along"].item(0).point();
  return kind != PartKind::emitter || part["position"].as<Json::Array>() ? std::optional{part["position"].point()}
                                                                         : std::nullopt;
}

std::optional<Vec3> facing_of(const Place& part) {
  const auto turn = static_cast<float>(qDegreesToRadians(part["turn"].number()));
  const Vec3 forward = part["forward"].point({-std::sin(turn), 0, -std::cos(turn)});
  const bool turns = part_kind(part) == PartKind::listener || part_kind(part) == PartKind::mesh;
  return turns ? std::optional{normalized({forward.x, 0, forward.z}, {0, 0, -1})} : std::nullopt;
}

void face(const Place& part, Vec3 forward) {
  if (part_kind(part) == PartKind::mesh) {
    part["turn"].set_unless(qRound(qRadiansToDegrees(std::atan2(-forward.x, -forward.z))), 0);
  } else {
    set_ground_point(part["forward"], normalized({forward.x, 0, forward.z}, {0, 0, -1}));
  }
}

Json rounded(Vec3 point) {
  return Json::Array{to_millimetres(point.x), to_millimetres(point.y), to_millimetres(point.z)};
}

MeshBox bounds_of(const Place& part) {
  if (const Place box = corners_place(part)) return {box["min"].point(), box["max"].point()};
  const auto radius = static_cast<float>(part["sphere"].number(0.25));
  const Vec3 centre = part["position"].point(), half = part["box"].point(Vec3{2, 2, 2} * radius) / 2;
  return {centre - half, centre + half};
}

void shift_part(const Place& part, Vec3 by) {
  if (!position_of(part)) return;
  std::vector<Place> points = (part["along"] ? part["along"] : corners_place(part)).children();
  if (points.empty()) points.push_back(part["position"]);
  if (const Place hinge = part["door"]["hinge"]) points.push_back(hinge);
  for (const Place& point : points) set_ground_point(point, point.point() + by);
  const QString name = part_title(part), group = name.section(group_mark, 0, 0) + group_mark;
  if (name != group + "floor" || part_kind(part) != PartKind::box) return;
  // A room goes with its floor, and so do the doors in its walls.
  const MeshBox floor = bounds_of(part);
  for (const Place& piece : part.parent().children()) {
    const Vec3 was = *position_of(piece) + by, low = was - floor.min, high = floor.max - was;
    const bool is_its_door =
        piece["door"] && std::min({low.x, low.z, high.x, high.z}) > -0.1F && low.y > 0 && low.y < 3;
    if (part_title(piece) != name && (is_its_door || part_title(piece).startsWith(group))) shift_part(piece, by);
  }
}

void set_ground_point(const Place& point, Vec3 value) {
  if (!point) point.set(Vec3{});
  point.item(0).set(to_millimetres(value.x));
  point.item(2).set(to_millimetres(value.z));
}

Status rename_part(Place& part, const QString& name) {
  const std::string text = name.toStdString();
  const Place keyed = part.parent()[text];
  if (!part.index() && keyed && keyed.get() != part.get()) return Error{in_quotes(text) + " is taken"};
  for (const Place& mention : mentions_of(part)) mention.set(text);
  if (part.index()) {
    part["name"].set(text);
  } else {
    part = part.rename(text);
  }
  return {};
}

void remove_part(const Place& part) {
  std::vector<Place> mentions = mentions_of(part);
  std::ranges::reverse(mentions);  // Later actions first, so that the earlier keep their places.
  std::optional<Place> erased;
  for (const Place& mention : mentions) {
    if (mention.parent().parent().key() != "timeline") {
      mention.key() == "sound" ? mention.set({}) : mention.erase();
    } else if (std::exchange(erased, mention.parent()) != mention.parent()) {
      erased->erase();
    }
  }
  part.erase();
}

std::string unused_part_name(Document& scene, const QString& stem) {
  QSet<QString> taken;
  for (const Place& part : parts_of(scene))
    taken << part_title(part).toLower() << part_title(part).section(group_mark, 0, 0).toLower();
  QString name = stem;
  for (int number = 2; taken.contains(name.toLower()); ++number) name = stem + ' ' + QString::number(number);
  return name.toStdString();
}

}  // namespace knell::studio
