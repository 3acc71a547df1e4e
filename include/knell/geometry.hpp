#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "knell/material_id.hpp"
#include "knell/math.hpp"

namespace knell {

/// Any number by which a game knows a body. Zero is no body.
using BodyId = std::uint64_t;

struct Ray {
  Vec3 origin{};
  Vec3 direction{};  ///< Unit length.
  float length = 0;
  BodyId ignore = 0;
};

struct RayHit {
  float distance = std::numeric_limits<float>::infinity();  ///< Infinite for a miss.
  Vec3 normal{};                                            ///< Unit length, facing either way.
  Material material = Material::standard;
  BodyId body = 0;

  explicit operator bool() const { return distance < std::numeric_limits<float>::infinity(); }
};

/// What sound meets. Implement it on a physics engine's ray cast, or use the mesh adapter.
class Geometry {
 public:
  virtual ~Geometry() = default;

  /// Writes each ray's nearest hit, or `RayHit{}`. Back faces need not be reported. Batches are often of one ray.
  virtual void cast(std::span<const Ray> rays, std::span<RayHit> hits) const = 0;
};

}  // namespace knell
