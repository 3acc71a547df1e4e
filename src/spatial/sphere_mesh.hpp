#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "knell/math.hpp"
#include "knell/result.hpp"

namespace knell::spatial {

/// Triangles between any set of directions, for interpolating what was measured at them.
class SphereMesh {
 public:
  /// The three points around a direction. Their shares add up to 1.
  struct Blend {
    std::array<std::uint16_t, 3> points;
    std::array<float, 3> shares;
  };

  /// Fails unless the directions surround the centre. The time grows with the square of their number.
  static Result<SphereMesh> of(std::span<const Vec3> directions);

  /// Walks from `triangle`, which it moves to the one found. It never allocates.
  Blend locate(Vec3 direction, std::uint32_t& triangle) const;

 private:
  struct Triangle {
    /// A direction's dot product with one is that corner's share, and negative beyond the opposite edge.
    std::array<Vec3, 3> duals;
    std::array<std::uint16_t, 3> points, opposite;
  };

  std::vector<Triangle> triangles_;
};

}  // namespace knell::spatial
