#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "knell/material_id.hpp"
#include "knell/math.hpp"

namespace knell {

/// Any number by which a game knows a body. Zero is no body.
using BodyId = std::uint64_t;

/// Any number by which a `Geometry` knows one of its rigid parts. Zero is the part of the world that never moves.
using PartId = std::uint64_t;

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
  PartId part = 0;  ///< For `Geometry::pose()`.

  explicit operator bool() const { return distance < std::numeric_limits<float>::infinity(); }
};

/// Where a rigid part is, and how it is turned.
struct PartPose {
  Vec3 position{};
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< A unit quaternion: x, y, z, w.
};

/// A box along the axes, round something that was added or removed, or round all the places that it moved between.
struct ChangedBox {
  Vec3 min{}, max{};
};

/// What sound meets. Implement it on a physics engine's ray cast, or use the mesh adapter.
class Geometry {
 public:
  virtual ~Geometry() = default;

  /// Writes each ray's nearest hit, or `RayHit{}`. Back faces need not be reported. Batches are often of one ray.
  virtual void cast(std::span<const Ray> rays, std::span<RayHit> hits) const = 0;

  /// Optional: where a part is now, or none if it has gone. With it, a room that moves sounds as it does at rest.
  virtual std::optional<PartPose> pose(PartId /*part*/) const { return std::nullopt; }

  /// Optional: writes what has changed since the call that last set `cursor`, which starts at 0, and returns how many
  /// boxes that took. Boxes may be merged to fit, and may be larger than the change. With it, rays stop while nothing
  /// moves. None means that this geometry cannot tell.
  virtual std::optional<std::size_t> changes(std::uint64_t& /*cursor*/, std::span<ChangedBox> /*boxes*/) const {
    return std::nullopt;
  }

  /// Optional: `Engine::shift_origin()` has been called, so move everything by `offset`. A geometry that only looks at
  /// a game's own world leaves that to the game.
  virtual void shift_origin(Vec3 /*offset*/) const {}
};

}  // namespace knell
