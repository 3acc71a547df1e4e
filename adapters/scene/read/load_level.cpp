#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "knell/files.hpp"
#include "knell/random.hpp"
#include "knell/scene.hpp"

namespace knell {
namespace {

constexpr float standing_ear_height = 1.7F;

float free_distance(const Geometry& level, Vec3 from, Vec3 direction, float most) {
  const Ray ray{from, direction, most};
  RayHit hit;
  level.cast({&ray, 1}, {&hit, 1});
  return std::min(hit.distance, most);
}

struct Standpoint {
  SceneListener listener;
  float merit = 0;
};

/// Prefers room to move, with walls in sight and a roof above: the inside of a level rather than its top.
Standpoint judge_standpoint(const Geometry& level, Vec3 ears) {
  constexpr int bearings = 12;
  constexpr float sight = 60, enough_room = 2;
  Standpoint standpoint{{.position = ears}};
  float nearest = enough_room, farthest = 0, walls = 1;
  for (int step = 0; step < bearings; ++step) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(step) / bearings;
    const Vec3 direction{std::sin(angle), 0, -std::cos(angle)};
    const float reach = free_distance(level, ears, direction, sight);
    nearest = std::min(nearest, reach);
    if (reach == sight) continue;
    ++walls;
    if (reach > farthest) standpoint.listener.forward = direction;
    farthest = std::max(farthest, reach);
  }
  const bool has_roof = free_distance(level, ears, {0, 1, 0}, sight) < sight;
  standpoint.merit = nearest * walls * (has_roof ? 2.0F : 1.0F);
  return standpoint;
}

/// Drops plumb lines through the level, and tries every floor that they meet.
SceneListener find_standpoint(const MeshPiece& piece) {
  constexpr int plumb_lines = 256, most_floors = 16;
  constexpr float headroom = 2, gap = 0.01F;
  MeshGeometry level;
  level.add(piece);
  const MeshBox bounds = piece.bounds();
  Standpoint best{{.position = lerp(bounds.min, bounds.max, 0.5F)}};
  Random random;
  for (int line = 0; line < plumb_lines; ++line) {
    Vec3 point{random.uniform(bounds.min.x, bounds.max.x), bounds.max.y + headroom + 1,
               random.uniform(bounds.min.z, bounds.max.z)};
    for (int floor = 0; floor < most_floors; ++floor) {
      const float most = point.y - bounds.min.y + 1;
      const float drop = free_distance(level, point, {0, -1, 0}, most);
      if (drop == most) break;
      point.y -= drop;
      if (drop >= headroom) {
        const Standpoint candidate = judge_standpoint(level, point + Vec3{0, standing_ear_height, 0});
        if (candidate.merit > best.merit) best = candidate;
      }
      point.y -= gap;
    }
  }
  return best.listener;
}

}  // namespace

Result<Scene> load_level(const std::filesystem::path& file, Space::Up up) {
  Result<MeshShape> shape = load_mesh(file, {.up = up, .material = Material::stone});
  if (!shape) return shape.error();
  Result<MeshPiece> piece = MeshPiece::build(*std::move(shape));
  if (!piece) return Error{to_utf8(file) + ": " + piece.error().message};
  Scene scene{.source = to_utf8(file), .listener = find_standpoint(*piece)};
  scene.geometry.push_back({.mesh = *std::move(piece)});
  return scene;
}

}  // namespace knell
