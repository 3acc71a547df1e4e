#include "spatial/sphere_mesh.hpp"

#include <algorithm>
#include <cmath>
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
  std::array<std::size_t, 3> opposite{};  ///< The face across from each corner.
  bool replaced = false;

  HullFace(std::span<const HullPoint> points, std::array<std::uint16_t, 3> around) : corners(around) {
    const HullPoint& origin = points[corners[0]];
    const auto side = [&](const HullPoint& to) {
      return HullPoint{to[0] - origin[0], to[1] - origin[1], to[2] - origin[2]};
    };
    normal = hull_cross(side(points[corners[1]]), side(points[corners[2]]));
    height = hull_dot(normal, origin);
  }
  HullEdge edge_opposite(std::size_t corner) const { return {corners[(corner + 1) % 3], corners[(corner + 2) % 3]}; }
  bool faces(const HullPoint& point) const { return !replaced && hull_dot(normal, point) > height; }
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

/// Of points on a sphere, the convex hull is their Delaunay triangulation. Each point replaces the faces that it sees.
class Hull {
 public:
  explicit Hull(std::span<const HullPoint> points) : points_(points), rim_face_from_(points.size()) {
    faces_.emplace_back(points, std::array<std::uint16_t, 3>{0, 1, 2}).opposite = {1, 1, 1};
    faces_.emplace_back(points, std::array<std::uint16_t, 3>{0, 2, 1});
    for (std::size_t next = 3; next < points.size(); ++next) add(static_cast<std::uint16_t>(next));
  }

  /// Those that were never replaced, numbered afresh.
  std::vector<HullFace> faces() && {
    std::vector<std::size_t> numbers(faces_.size());
    for (std::size_t i = 1; i < faces_.size(); ++i) numbers[i] = numbers[i - 1] + (faces_[i - 1].replaced ? 0 : 1);
    std::erase_if(faces_, [](const HullFace& face) { return face.replaced; });
    for (HullFace& face : faces_)
      for (std::size_t& other : face.opposite) other = numbers[other];
    return std::move(faces_);
  }

 private:
  void add(std::uint16_t point) {
    replace_faces_seen_from(points_[point]);
    const std::size_t first_new = faces_.size();
    for (const std::size_t old : seen_) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::size_t outer = faces_[old].opposite[corner];
        if (faces_[outer].replaced) continue;
        const auto [from, to] = faces_[old].edge_opposite(corner);
        for (std::size_t i = 0; i < 3; ++i)
          if (faces_[outer].edge_opposite(i) == HullEdge{to, from}) faces_[outer].opposite[i] = faces_.size();
        rim_face_from_[from] = faces_.size();
        faces_.emplace_back(points_, std::array{from, to, point}).opposite[2] = outer;
      }
    }
    for (std::size_t i = first_new; i < faces_.size(); ++i) {
      const std::size_t next = faces_[i].opposite[0] = rim_face_from_[faces_[i].corners[1]];
      faces_[next].opposite[1] = i;
    }
  }

  void replace_faces_seen_from(const HullPoint& point) {
    seen_.clear();
    const auto visit = [&](std::size_t face) {
      if (!faces_[face].faces(point)) return;
      faces_[face].replaced = true;
      seen_.push_back(face);
    };
    // A point is usually near the one before it, so the search starts with the newest faces. The rest adjoin the first.
    for (std::size_t face = faces_.size(); face > 0 && seen_.empty(); --face) visit(face - 1);
    for (std::size_t i = 0; i < seen_.size(); ++i)  // NOLINT(modernize-loop-convert): it grows meanwhile.
      for (const std::size_t other : faces_[seen_[i]].opposite) visit(other);
  }

  std::span<const HullPoint> points_;
  std::vector<HullFace> faces_;
  std::vector<std::size_t> seen_, rim_face_from_;
};

}  // namespace

Result<SphereMesh> SphereMesh::of(std::span<const Vec3> directions) {
  const Error open{"the directions do not surround the head"};
  if (directions.size() < 4) return open;
  const std::vector points = nudged_points(directions);
  const std::vector faces = Hull{points}.faces();
  if (faces.size() < 4) return open;
  SphereMesh mesh;
  for (const HullFace& face : faces) {
    if (face.height <= 1e-3 * std::sqrt(hull_dot(face.normal, face.normal))) return open;
    Triangle& triangle = mesh.triangles_.emplace_back(Triangle{{}, face.corners, {}});
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const auto [from, to] = face.edge_opposite(corner);
      const HullPoint dual = hull_cross(points[from], points[to]);
      const auto part = [&](std::size_t axis) { return static_cast<float>(dual[axis] / face.height); };
      triangle.duals[corner] = {part(0), part(1), part(2)};
      triangle.opposite[corner] = static_cast<std::uint16_t>(face.opposite[corner]);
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
