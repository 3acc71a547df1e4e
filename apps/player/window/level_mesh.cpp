#include "window/level_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "knell/qt_plan.hpp"

namespace knell::player {
namespace {

std::array<float, 4> pattern_of(Material material) {
  switch (material) {
    case Material::stone:
      return {0.9F, 0.45F, 0.5F, 0.3F};
    case Material::wood:
      return {2.4F, 0.18F, 0.37F, 0.4F};
    case Material::metal:
      return {1.2F, 1.2F, 0, 0.35F};
    case Material::padding:
      return {0.5F, 0.5F, 0, 0.5F};
    case Material::grass:
      return {0.12F, 0.17F, 0.37F, 0};
    case Material::water:
    case Material::snow:
      return {0.8F, 0.25F, 0.37F, 0};
    case Material::dirt:
      return {0.16F, 0.16F, 0.37F, 0};
    case Material::gravel:
      return {0.07F, 0.06F, 0.37F, 0.35F};
    case Material::carpet:
      return {0.05F, 0.05F, 0, 0.1F};
    default:
      return {1, 1, 0, 0.12F};
  }
}

Vec3 face_normal(const MeshTriangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  return normalized(cross(b - a, c - a));
}

// For each triangle's three edges, each opposite the corner of that number: whether a neighbour goes on in its plane.
std::vector<bool> flat_edges(std::span<const MeshTriangle> triangles) {
  using Point = std::tuple<float, float, float>;
  std::vector<std::pair<std::pair<Point, Point>, std::size_t>> edges;
  for (std::size_t i = 0; i < triangles.size() * 3; ++i) {
    const auto& corners = triangles[i / 3].corners;
    const Vec3 a = corners[(i + 1) % 3], b = corners[(i + 2) % 3];
    edges.emplace_back(std::minmax({Point{a.x, a.y, a.z}, Point{b.x, b.y, b.z}}), i);
  }
  std::ranges::sort(edges);
  std::vector<bool> flat(edges.size());
  constexpr std::size_t most_neighbours = 8;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const std::size_t last = std::min(i + most_neighbours, edges.size());
    for (std::size_t j = i + 1; j < last && edges[j].first == edges[i].first; ++j) {
      const std::size_t one = edges[i].second, other = edges[j].second;
      if (std::abs(dot(face_normal(triangles[one / 3]), face_normal(triangles[other / 3]))) > 0.94F) {
        flat[one] = flat[other] = true;
      }
    }
  }
  return flat;
}

}  // namespace

LevelMesh level_mesh(std::span<const MeshTriangle> triangles, bool patterned) {
  constexpr float far_from_any_crease = 100;
  const std::vector<bool> flat = flat_edges(triangles);
  LevelMesh mesh;
  std::vector<LevelVertex> clear;
  mesh.vertices.reserve(flat.size());
  for (std::size_t i = 0; i < flat.size(); ++i) {
    const MeshTriangle& triangle = triangles[i / 3];
    const std::size_t corner = i % 3;
    const QColor colour = qt::colour_of(triangle.material);
    LevelVertex vertex{
        triangle.corners[corner],
        face_normal(triangle),
        {colour.redF(), colour.greenF(), colour.blueF(), triangle.material == Material::glass ? 0.45F : 1},
        patterned ? pattern_of(triangle.material) : std::array<float, 4>{1e6F, 1e6F, 0, 0}};
    const Vec3 from = triangle.corners[(corner + 1) % 3], to = triangle.corners[(corner + 2) % 3];
    vertex.creases[corner] = length(cross(vertex.position - from, normalized(to - from)));
    for (std::size_t edge = 0; edge < 3; ++edge) {
      if (flat[i - corner + edge]) vertex.creases[edge] = far_from_any_crease;
    }
    (vertex.colour[3] < 1 ? clear : mesh.vertices).push_back(vertex);
  }
  mesh.opaque = static_cast<int>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), clear.begin(), clear.end());
  return mesh;
}

}  // namespace knell::player
