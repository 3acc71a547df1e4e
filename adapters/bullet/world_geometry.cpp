#include "world_geometry.hpp"

#include <array>

#include "piece.hpp"
#include "vectors.hpp"

namespace knell::bullet {
namespace {

/// The nearest hit on anything solid.
struct NearestSolid final : NearestPiece {
  NearestSolid(int ray_layers, BodyId own, BodyId listener) : layers(ray_layers), skipped{own, listener} {}

  bool needsCollision(btBroadphaseProxy* proxy) const override {
    const auto& body = *static_cast<const btCollisionObject*>(proxy->m_clientObject);
    const BodyId id = id_of(body);
    return (proxy->m_collisionFilterGroup & layers & ~btBroadphaseProxy::SensorTrigger) != 0 &&
           body.hasContactResponse() && id != skipped[0] && id != skipped[1];
  }

  int layers;
  std::array<BodyId, 2> skipped;
};

}  // namespace

RayHit WorldGeometry::cast(const Ray& ray) const {
  const Vec3 end = ray.origin + ray.direction * ray.length;
  if (!is_finite(end) || end == ray.origin) return {};
  NearestSolid nearest(layers_, ray.ignore, physics_.listener_body());
  world_.rayTest(to_bullet(ray.origin), to_bullet(end), nearest);
  if (!nearest.hasHit()) return {};
  const btCollisionObject& body = *nearest.m_collisionObject;
  const float distance = static_cast<float>(nearest.m_closestHitFraction) * ray.length;
  const Spot spot{.point = ray.origin + ray.direction * distance, .outwards = -ray.direction, .piece = nearest.piece};
  return {.distance = distance,
          .normal = normalized(from_bullet(nearest.normal), -ray.direction),
          .material = table.describe(body, spot).material,
          .body = id_of(body)};
}

}  // namespace knell::bullet
