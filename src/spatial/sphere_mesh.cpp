#include "spatial/sphere_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "knell/random.hpp"

namespace knell::spatial {
namespace {

/// Telling which side of a small triangle its neighbour lies on takes double precision.
using HullPoint = std::array<double, 3>;
using HullEdge = std::pair<std::uint16_t, std::uint16_t>;

double hull_dot(const HullPoint& a, const HullPoint& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
HullPoint hull_cross(const HullPoint& a, const HullPoint& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Wound anticlockwise as seen from outside.
struct HullFace {
  HullPoint normal{};
  double height = 0;  ///< Six times the volume between the face and the centre.
  std::array<std::uint16_t, 3> corners;

  HullFace(std::span<const HullPoint> points, std::array<std::uint16_t, 3> around) : corners(around) {
    const HullPoint& origin = points[corners[0]];
    const auto side = [&](const HullPoint& to) {
      return HullPoint{to[0] - origin[0], to[1] - origin[1], to[2] - origin[2]};
    };
    normal = hull_cross(side(points[corners[1]]), side(points[corners[2]]));
    height = hull_dot(normal, origin);
  }
  HullEdge edge_opposite(std::size_t corner) const { return {corners[(corner + 1) % 3], corners[(corner + 2) % 3]}; }
};

/// Regular grids put four points in one plane; a nudge of a thousandth of a degree decides each such tie.
std::vector<HullPoint> nudged_points(std::span<const Vec3> directions) {
  Random random;
  std::vector<HullPoint> points;
  for (const Vec3& direction : directions) {
    const Vec3 unit = normalized(direction);
    HullPoint point{unit.x, unit.y, unit.z};
    for (double& part : point) part += random.uniform(-2e-5F, 2e-5F);
    const double size = std::sqrt(hull_dot(point, point));
    points.push_back({point[0] / size, point[1] / size, point[2] / size});
  }
  return points;
}

/// Of points on a sphere, this is their Delaunay triangulation. Each point replaces the faces that it can see.
std::vector<HullFace> convex_hull(std::span<const HullPoint> points) {
  std::vector<HullFace> faces{{points, {0, 1, 2}}, {points, {0, 2, 1}}};
  std::vector<HullEdge> edges;
  for (std::size_t next = 3; next < points.size(); ++next) {
    const auto seen = std::ranges::partition(
        faces, [&](const HullFace& face) { return hull_dot(face.normal, points[next]) <= face.height; });
    edges.clear();
    for (const HullFace& face : seen) {
      for (std::size_t corner = 0; corner < 3; ++corner) edges.push_back(face.edge_opposite(corner));
    }
    faces.erase(seen.begin(), seen.end());
    for (const auto& [from, to] : edges) {
      if (std::ranges::find(edges, HullEdge{to, from}) != edges.end()) continue;
      faces.emplace_back(points, std::array{from, to, static_cast<std::uint16_t>(next)});
    }
  }
  return faces;
}

}  // namespace

Result<SphereMesh> SphereMesh::of(std::span<const Vec3> directions) {
  const Error open{"the directions do not surround the head"};
  if (directions.size() < 4) return open;
  const std::vector points = nudged_points(directions);
  const std::vector faces = convex_hull(points);

  std::map<HullEdge, std::uint16_t> owners;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const HullFace& face = faces[i];
    if (face.height <= 1e-3 * std::sqrt(hull_dot(face.normal, face.normal))) return open;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      owners[face.edge_opposite(corner)] = static_cast<std::uint16_t>(i);
    }
  }
  SphereMesh mesh;
  for (const HullFace& face : faces) {
    Triangle& triangle = mesh.triangles_.emplace_back(Triangle{{}, face.corners, {}});
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const auto [from, to] = face.edge_opposite(corner);
      const HullPoint dual = hull_cross(points[from], points[to]);
      const auto part = [&](std::size_t axis) { return static_cast<float>(dual[axis] / face.height); };
      triangle.duals[corner] = {part(0), part(1), part(2)};
      triangle.opposite[corner] = owners[{to, from}];
    }
  }
  return mesh;
}

SphereMesh::Blend SphereMesh::locate(Vec3 direction, std::uint32_t& triangle) const {
  constexpr float rounding = 1e-3F;  // Without it, two triangles could each pass a point on their edge to the other.
  for (std::size_t steps = 0;; ++steps) {
    const Triangle& at = triangles_[triangle];
    const float a = dot(at.duals[0], direction), b = dot(at.duals[1], direction), c = dot(at.duals[2], direction);
    if (std::min({a, b, c}) >= -rounding && a + b + c > 0) {
      const float scale = 1 / (a + b + c);
      return {at.points, {a * scale, b * scale, c * scale}};
    }
    if (steps == triangles_.size()) return {at.points, {1, 0, 0}};
    triangle = at.opposite[a <= b && a <= c ? 0 : b <= c ? 1 : 2];
  }
}

}  // namespace knell::spatial
