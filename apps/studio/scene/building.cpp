#include "scene/building.hpp"

#include <algorithm>
#include <cmath>

#include "scene/scene_parts.hpp"

namespace knell::studio {
namespace {

// Metres.
constexpr float half_wall = 0.1F, room_height = 3, door_height = 2.1F, ear_height = 1.7F, sliver = 0.002F;

using Axis = float Vec3::*;

Axis thinnest_of(const MeshBox& box) {
  const Vec3 size = box.max - box.min;
  return std::ranges::min({&Vec3::x, &Vec3::z, &Vec3::y}, {}, [&size](Axis axis) { return size.*axis; });
}

MeshBox widened(MeshBox box, Axis axis, float by) {
  box.min.*axis -= by;
  box.max.*axis += by;
  return box;
}

bool overlap(const MeshBox& a, const MeshBox& b) {
  return std::ranges::all_of(std::array{&Vec3::x, &Vec3::y, &Vec3::z}, [&](Axis axis) {
    return std::min(a.max.*axis, b.max.*axis) - std::max(a.min.*axis, b.min.*axis) > sliver;
  });
}

/// What is left of `box` round `hole`.
std::vector<MeshBox> without(MeshBox box, const MeshBox& hole) {
  if (!overlap(box, hole)) return {box};
  std::vector<MeshBox> left;
  for (const Axis axis : {&Vec3::x, &Vec3::z, &Vec3::y}) {
    if (hole.min.*axis > box.min.*axis + sliver) box.min.*axis = left.emplace_back(box).max.*axis = hole.min.*axis;
    if (hole.max.*axis < box.max.*axis - sliver) box.max.*axis = left.emplace_back(box).min.*axis = hole.max.*axis;
  }
  return left;
}

Json corners_of(const MeshBox& box) { return Json{}.add("min", rounded(box.min)).add("max", rounded(box.max)); }

std::vector<Place> boxes_of(Document& scene) {
  std::vector<Place> boxes = Place{scene}["geometry"].children();
  std::erase_if(boxes, [](const Place& piece) { return !piece["box"]; });
  return boxes;
}

/// The height of the floor under the listener.
float floor_level(Document& scene) {
  const Vec3 ears = first_listener(scene)["position"].point();
  std::optional<float> highest;
  for (const Place& piece : boxes_of(scene)) {
    const MeshBox box = bounds_of(piece);
    if (thinnest_of(box) == &Vec3::y && box.max.y < ears.y - 1 && box.max.y > ears.y - 2.5F)
      highest = std::max(highest.value_or(box.max.y), box.max.y);
  }
  return std::round(highest.value_or(ears.y - ear_height) * 20) / 20;
}

std::vector<Place> walls_of(Document& scene) {
  const float waist = floor_level(scene) + 1;
  std::vector<Place> walls = boxes_of(scene);
  std::erase_if(walls, [waist](const Place& piece) {
    const MeshBox box = bounds_of(piece);
    return piece["door"] || thinnest_of(box) == &Vec3::y || box.min.y > waist || box.max.y < waist;
  });
  return walls;
}

/// Within half a metre.
std::optional<MeshBox> wall_near(Document& scene, Vec3 point, std::optional<Axis> across = {}) {
  std::optional<MeshBox> nearest;
  float least = 0.5F;
  for (const Place& wall : walls_of(scene)) {
    const MeshBox box = bounds_of(wall);
    const float away = std::hypot(std::max({box.min.x - point.x, point.x - box.max.x, 0.0F}),
                                  std::max({box.min.z - point.z, point.z - box.max.z, 0.0F}));
    if (away >= least || (across && thinnest_of(box) != *across)) continue;
    least = away;
    nearest = box;
  }
  return nearest;
}

Place add_box(Document& scene, const std::string& name, const MeshBox& box, const char* material) {
  return Place{scene}["geometry"].append(
      Json{}.add("name", name).add("box", corners_of(box)).add("material", material));
}

/// `inside` runs along the middles of the walls. A wall or a ceiling that is there already is shared.
Place add_room(Document& scene, const MeshBox& inside) {
  std::vector<MeshBox> existing;
  for (const Place& piece : boxes_of(scene))
    existing.push_back(widened(bounds_of(piece), thinnest_of(bounds_of(piece)), piece["door"] ? 2 * half_wall : 0));
  const auto side = [&inside](Axis axis, Vec3 at) {
    MeshBox box = inside;
    box.min.*axis = box.max.*axis = at.*axis;
    return widened(widened(box, axis, half_wall), axis == &Vec3::x ? &Vec3::z : &Vec3::x,
                   axis == &Vec3::x ? -half_wall : half_wall);
  };
  const std::string name = unused_part_name(scene, "room") + group_mark.data();
  // A centimetre proud of any ground, so that steps are on the room's own floor.
  Place floor =
      add_box(scene, name + "floor",
              {inside.min - Vec3{0, 2 * half_wall, 0}, {inside.max.x, inside.min.y + 0.01F, inside.max.z}}, "stone");
  const MeshBox ceiling = widened(side(&Vec3::y, inside.max + Vec3{0, half_wall, 0}), &Vec3::z, half_wall);
  for (const auto& [word, slab] : {std::pair{"ceiling", ceiling},
                                   {"north wall", side(&Vec3::z, inside.min)},
                                   {"south wall", side(&Vec3::z, inside.max)},
                                   {"west wall", side(&Vec3::x, inside.min)},
                                   {"east wall", side(&Vec3::x, inside.max)}}) {
    const Axis thin = thinnest_of(slab);
    std::vector<MeshBox> pieces{slab};
    for (const MeshBox& there : existing) {
      if (there.min.*thin > slab.min.*thin + sliver || there.max.*thin < slab.max.*thin - sliver) continue;
      for (const MeshBox& piece : std::exchange(pieces, {}))
        std::ranges::copy(without(piece, there), std::back_inserter(pieces));
    }
    for (const MeshBox& piece : pieces) add_box(scene, name + word, piece, "stone");
  }
  return floor;
}

/// Cuts a doorway through the wall that `drawn` lies on or crosses. With no wall it fills a mesh's own doorway.
Place add_door(Document& scene, MeshBox drawn) {
  const Vec3 middle = lerp(drawn.min, drawn.max, 0.5F), size = drawn.max - drawn.min;
  const std::optional<MeshBox> wall = wall_near(scene, middle);
  const Axis across = wall ? thinnest_of(*wall) : size.x < size.z ? &Vec3::x : &Vec3::z;
  const Axis along = across == &Vec3::x ? &Vec3::z : &Vec3::x;
  if (size.*along < 0.5F) drawn = widened(drawn, along, (1 - size.*along) / 2);
  drawn.min.*across = drawn.max.*across = wall ? (wall->min.*across + wall->max.*across) / 2 : middle.*across;
  drawn.max.y = drawn.min.y + door_height;
  const float depth = wall ? wall->max.*across - wall->min.*across : 0;
  const MeshBox doorway = widened(drawn, across, depth / 2 + 3 * half_wall);  // Through a double wall too.
  for (const Place& piece : walls_of(scene)) {
    const MeshBox box = bounds_of(piece);
    if (thinnest_of(box) != across || !overlap(box, doorway)) continue;
    const std::vector<MeshBox> left = without(box, widened(doorway, across, 100));
    for (std::size_t index = 0; index < left.size(); ++index) {
      const Place rest = index == 0 ? piece : piece.parent().append(*piece.get());
      rest["box"].set(corners_of(left[index]));
      // Other walls keep their one name, by which a timeline may move them.
      if (index == 0 || !part_title(piece).contains(group_mark)) continue;
      const bool is_above = left[index].min.y > box.min.y;
      rest["name"].set((part_title(piece) + (is_above ? ", lintel" : ", past the door")).toStdString());
    }
    if (left.empty()) piece["box"].set(corners_of({box.min, box.min}));
  }
  Vec3 slide;
  slide.*along = drawn.max.*along - drawn.min.*along;
  Place door = add_box(scene, unused_part_name(scene, "door"), widened(drawn, across, 0.025F), "wood");
  door["door"]["by"].set(rounded(slide));
  return door;
}

}  // namespace

Vec3 snapped_corner(Document& scene, Vec3 point) {
  Vec3 corner;
  for (const Axis axis : {&Vec3::x, &Vec3::z}) {
    const std::optional<MeshBox> wall = wall_near(scene, point, axis);
    corner.*axis = wall ? (wall->min.*axis + wall->max.*axis) / 2 : std::round(point.*axis * 2) / 2;
  }
  return corner;
}

Result<Place> draw_part(Document& scene, Tool tool, Vec3 from, Vec3 to, const Json& sound) {
  const float floor = floor_level(scene);
  MeshBox drawn{{std::min(from.x, to.x), floor, std::min(from.z, to.z)},
                {std::max(from.x, to.x), floor + room_height, std::max(from.z, to.z)}};
  const Vec3 size = drawn.max - drawn.min;
  if (tool == Tool::door) return add_door(scene, drawn);
  if (tool == Tool::room && std::min(size.x, size.z) >= 0.5F) return add_room(scene, drawn);
  if (tool == Tool::room || std::max(size.x, size.z) < half_wall) return Error{"That is too small: drag further"};
  if (tool == Tool::box) {
    for (const Axis axis : {&Vec3::x, &Vec3::z})
      drawn = widened(drawn, axis, std::max(half_wall - size.*axis / 2, 0.0F));
    return add_box(scene, unused_part_name(scene, "wall"), drawn, "stone");
  }
  from.y = to.y = floor + 0.5F;
  Json emitter;
  emitter.add("name", unused_part_name(scene, tool == Tool::line ? "line" : "volume"))
      .add("sound", sound)
      .add("loop", true);
  return Place{scene}["emitters"].append(tool == Tool::line
                                             ? emitter.add("along", Json::Array{rounded(from), rounded(to)})
                                             : emitter.add("within", corners_of(drawn)));
}

}  // namespace knell::studio
