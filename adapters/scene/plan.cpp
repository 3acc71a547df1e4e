#include "knell/scene_runner.hpp"
#include "run/triangles.hpp"

namespace knell {

std::vector<MeshTriangle> scene_triangles(const Scene& scene) {
  std::vector<MeshTriangle> triangles;
  triangles.reserve(scene_run::count_triangles(scene));
  for (const ScenePiece& piece : scene.geometry)
    scene_run::add_triangles(piece, piece.door && piece.door->open ? piece.door->opened() : Placement{}, triangles);
  return triangles;
}

std::vector<PlanLine> plan_lines(std::span<const MeshTriangle> triangles, float height) {
  std::vector<PlanLine> lines;
  for (const MeshTriangle& triangle : triangles) {
    std::array<Vec3, 2> ends;
    std::size_t found = 0;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const Vec3 from = triangle.corners[corner], to = triangle.corners[(corner + 1) % 3];
      if ((from.y > height) != (to.y > height)) ends[found++] = lerp(from, to, (height - from.y) / (to.y - from.y));
    }
    if (found == 2 && ends[0] != ends[1]) lines.push_back({ends[0], ends[1], triangle.material});
  }
  return lines;
}

}  // namespace knell
