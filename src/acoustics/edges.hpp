#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "acoustics/fixed_list.hpp"
#include "acoustics/way.hpp"

namespace knell::acoustics {

/// Metres.
inline constexpr float thickest_wall = 1.2F;

/// A rectangle of air with an edge along one side and something solid along the opposite one.
struct Gap {
  Vec3 across{};
  float width = 0;
  float low = 0, high = 0;  ///< Where it ends, in metres along the edge. Far off if nothing ends it.
  bool is_opening = false;  ///< A hole through a wall, framed on all four sides.
};

/// A straight, convex edge that sound bends round. One of no length marks a place that has no such edge.
struct Edge {
  Vec3 start{}, along{};
  float length = 0;
  Vec3 out{};                   ///< Away from the solid, halfway between its faces.
  std::array<Vec3, 2> faces{};  ///< Their outward normals. A sheet's are opposite.
  std::array<bool, 2> is_wide{true, true};
  std::array<Vec3, 2> spines{};  ///< Into the solid, just under each wide face.
  Material material = Material::standard;
  FixedList<Gap, 3> gaps{};
  bool is_in_corridor = false;  ///< Each of its faces has a wall close opposite.
  Vec3 middle{};                ///< Of a ball round it and its gaps.
  float radius = 0;

  bool is_sheet() const { return faces[0] == -faces[1]; }
  Vec3 at(float metres) const { return start + along * metres; }
  /// Over one of its faces, away from the edge.
  Vec3 inward(std::size_t face) const { return -normalized(out - faces[face] * dot(out, faces[face])); }
  /// Where, as a share of it, a line goes through one of its gaps.
  std::optional<float> crossing(const Gap& gap, Vec3 from, Vec3 to) const {
    const Vec3 first = from - start, second = to - start;
    const float before = dot(cross(first, along), gap.across), after = dot(cross(second, along), gap.across);
    if (before * after >= 0) return std::nullopt;
    const float share = before / (before - after);
    const float aside = dot(lerp(first, second, share), gap.across), up = dot(lerp(first, second, share), along);
    const bool is_inside = aside >= 0 && aside <= gap.width && up >= std::max(gap.low, 0.0F) - 0.02F &&
                           up <= std::min(gap.high, length) + 0.02F;
    return is_inside ? std::optional{share} : std::nullopt;
  }
  /// Metres along its line to where the way from one point to the other by that line is shortest.
  float best_place(Vec3 from, Vec3 to) const;
  /// Whether the straight line between the points passes on its solid side.
  bool hides(Vec3 from, Vec3 to) const;
  /// A quick test, to rule most edges out.
  bool may_be_within(float metres, Vec3 point) const {
    return distance_squared(point, middle) < squared(radius + metres);
  }
  float distance_squared_to(Vec3 point) const { return distance_to_segment_squared(point, start, at(length)); }
};

/// The edges that have been measured with rays, shared by every sound and listener.
class Edges {
 public:
  using Some = FixedList<const Edge*, 192>;

  Edges();

  std::span<const Edge> all() const { return edges_; }
  /// Those whose gaps or selves reach into the box. Valid until the next change.
  void list_within(const Box& box, Some& found) const;
  std::uint32_t revision() const { return revision_; }

  /// Measures the edge at each bend of a tight way, unless it is known.
  void measure_bends(const Way& way, RayCaster& rays);
  /// Looks for an edge by a ray that runs `offset` beside a clear line.
  void look_beside(Vec3 from, Vec3 to, Vec3 offset, RayCaster& rays);
  /// Looks for an edge by aiming `offset` aside of where `from` meets a wall.
  void look_past(Vec3 from, Vec3 wall, Vec3 offset, RayCaster& rays);
  void forget(const Box& box);

 private:
  struct Line {
    Vec3 from, to;
  };

  bool knows(Vec3 point, float within) const;
  bool knows_face(Vec3 point, Vec3 normal, float within) const;
  /// False if no edge lies between the two lines.
  bool measure(Line clear, Line blocked, RayCaster& rays);
  void add_with_neighbours(Edge edge, int generations, RayCaster& rays);
  void add(Edge edge);

  std::vector<Edge> edges_;
  std::vector<Box> bounds_;
  std::uint32_t revision_ = 0;
};

}  // namespace knell::acoustics
