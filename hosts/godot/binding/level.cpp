#include "level.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "knell/random.hpp"

namespace knell::godot {
namespace {

/// A node's axes with its scale, shear and mirroring taken out.
std::array<Vec3, 3> rigid_axes(const Transform& transform) {
  const Vec3 x = normalized(transform.turn({1, 0, 0}), {1, 0, 0});
  const Vec3 z = normalized(cross(x, transform.turn({0, 1, 0})), {0, 0, 1});
  return {x, cross(z, x), z};
}

Placement placement_of(const Transform& transform) {
  const auto [x, y, z] = rigid_axes(transform);
  // Each is the quaternion times one of its parts, so the longest is the most exact (Shepperd, 1978).
  const std::array<std::array<float, 4>, 4> scaled{{{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                                    {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                                    {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                                    {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  std::size_t best = 0;
  for (std::size_t i = 1; i < 4; ++i)
    if (scaled[i][i] > scaled[best][best]) best = i;
  Placement placement{transform.origin, scaled[best]};
  for (float& part : placement.rotation) part /= 2 * std::sqrt(scaled[best][best]);
  return placement;
}

using Face = std::array<std::size_t, 3>;

/// An incremental convex hull. The points are shaken by a millionth of their extent, so that no four share a plane.
std::vector<Face> hull_faces(std::span<const Vec3> points) {
  if (points.size() < 3) return {};
  double extent = 0;
  for (const Vec3 point : points) extent = std::max<double>(extent, distance(point, points[0]));
  Random random;
  std::vector<std::array<double, 3>> shaken;
  const auto shake = [&](double value) { return value + extent * 1e-6 * random.uniform(); };
  for (const Vec3 point : points) shaken.push_back({shake(point.x), shake(point.y), shake(point.z)});

  const auto faces_point = [&](const Face& face, std::size_t point) {
    const auto edge = [&](std::size_t to, std::size_t axis) {
      return shaken[to][axis % 3] - shaken[face[0]][axis % 3];
    };
    double volume = 0;
    for (std::size_t i = 0; i < 3; ++i)
      volume +=
          edge(point, i) * (edge(face[1], i + 1) * edge(face[2], i + 2) - edge(face[1], i + 2) * edge(face[2], i + 1));
    return volume > 0;
  };
  std::vector<Face> faces{{0, 1, 2}, {0, 2, 1}};
  for (std::size_t point = 3; point < points.size(); ++point) {
    std::set<std::pair<std::size_t, std::size_t>> edges;
    std::erase_if(faces, [&](const Face& face) {
      if (!faces_point(face, point)) return false;
      for (std::size_t i = 0; i < 3; ++i) edges.emplace(face[i], face[(i + 1) % 3]);
      return true;
    });
    for (const auto& [from, to] : edges)
      if (!edges.contains({to, from})) faces.push_back({from, to, point});
  }
  return faces;
}

}  // namespace

void Level::register_class() {
  add_class<Level>("RefCounted", {method<&Level::begin_piece>("begin_piece"), method<&Level::add_box>("add_box"),
                                  method<&Level::add_faces>("add_faces"), method<&Level::add_hull>("add_hull"),
                                  method<&Level::add_heights>("add_heights"), method<&Level::end_piece>("end_piece"),
                                  method<&Level::remove>("remove"), method<&Level::follow>("follow"),
                                  method<&Level::watch>("watch"), method<&Level::switched>("switched")});
}

void Level::begin_piece(std::uint64_t node) {
  next_ = {node, global_transform(node).value_or(Transform{})};
  shape_ = {};
}

Transform Level::into_piece(const Transform& transform) const {
  const std::array<Vec3, 3> axes = rigid_axes(next_.transform);
  Transform local{.origin = Transform{axes}.turn(transform.origin - next_.transform.origin)};
  for (std::size_t i = 0; i < 3; ++i)
    local.rows[i] = axes[i].x * transform.rows[0] + axes[i].y * transform.rows[1] + axes[i].z * transform.rows[2];
  return local;
}

void Level::add_triangle(const Transform& local, Vec3 a, Vec3 b, Vec3 c, Material material) {
  // A height map's holes are not numbers.
  if (is_finite(a + b + c)) shape_.triangles.push_back({{local.apply(a), local.apply(b), local.apply(c)}, material});
}

void Level::add_box(const Transform& transform, Vec3 size, Material material) {
  const Transform local = into_piece(transform);
  const Vec3 half = size / 2;
  std::array<float, 3> reach{};
  bool is_along_axes = true;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 row{std::abs(local.rows[i].x), std::abs(local.rows[i].y), std::abs(local.rows[i].z)};
    reach[i] = dot(row, half);
    is_along_axes = is_along_axes && row.x + row.y + row.z < 1.0001F * std::max({row.x, row.y, row.z});
  }
  if (is_along_axes) {
    const Vec3 corner{reach[0], reach[1], reach[2]};
    shape_.boxes.push_back({local.origin - corner, local.origin + corner, material});
    return;
  }
  for (const MeshTriangle& face : box_triangles({-half, half}))
    add_triangle(local, face.corners[0], face.corners[1], face.corners[2], material);
}

void Level::add_faces(const Transform& transform, const Variant& corners, Material material) {
  const Transform local = into_piece(transform);
  const std::span<const Vec3> at = corners.items<Vec3>();
  // Godot winds clockwise.
  for (std::size_t i = 0; i + 2 < at.size(); i += 3) add_triangle(local, at[i], at[i + 2], at[i + 1], material);
}

void Level::add_hull(const Transform& transform, const Variant& points, Material material) {
  const Transform local = into_piece(transform);
  const std::span<const Vec3> at = points.items<Vec3>();
  for (const auto [a, b, c] : hull_faces(at)) add_triangle(local, at[a], at[b], at[c], material);
}

void Level::add_heights(const Transform& transform, const Variant& heights, std::size_t width, Material material) {
  const Transform local = into_piece(transform);
  const std::span<const float> height = heights.items<float>();
  const std::size_t depth = height.size() / std::max<std::size_t>(width, 1);
  const auto at = [&](std::size_t x, std::size_t z) {
    return Vec3{static_cast<float>(x) - static_cast<float>(width - 1) / 2, height[z * width + x],
                static_cast<float>(z) - static_cast<float>(depth - 1) / 2};
  };
  for (std::size_t z = 0; z + 1 < depth; ++z) {
    for (std::size_t x = 0; x + 1 < width; ++x) {
      add_triangle(local, at(x, z), at(x, z + 1), at(x + 1, z), material);
      add_triangle(local, at(x + 1, z), at(x, z + 1), at(x + 1, z + 1), material);
    }
  }
}

void Level::end_piece(BodyId body) {
  if (shape_.boxes.empty() && shape_.triangles.empty()) return;
  const Result<PieceId> id = geometry->add(std::exchange(shape_, {}), placement_of(next_.transform), body);
  if (id)
    pieces_.emplace(body, Piece{next_.node, next_.transform, *id});
  else
    warn("a collider is left out: " + id.error().message);
}

void Level::remove(BodyId body) {
  for (auto [at, end] = pieces_.equal_range(body); at != end; ++at) geometry->remove(at->second.id);
  pieces_.erase(body);
  watched_.erase(body);
}

void Level::watch(BodyId body, std::uint64_t node) {
  watched_.emplace(body, std::pair{node, collision_state(node, node != body)});
}

Variant Level::switched() const {
  const Variant bodies = Variant::array();
  for (const auto& [body, seen] : watched_)
    if (collision_state(seen.first, seen.first != body) != seen.second) bodies.append(body);
  return bodies;
}

void Level::follow() {
  for (auto& [body, piece] : pieces_) {
    const Transform now = global_transform(piece.node).value_or(piece.transform);
    if (now == piece.transform) continue;
    piece.transform = now;
    geometry->move(piece.id, placement_of(now));
  }
}

}  // namespace knell::godot
