#include "engine/physics_ground.hpp"

namespace knell {

Ground ground_under(const Engine& engine, Vec3 foot, BodyId walker, float reach) {
  const Geometry* geometry = engine.geometry();
  if (geometry == nullptr) return {};
  const Vec3 up = engine.space().direction_to_game({0, 1, 0});
  const float above = reach / engine.space().metres_per_unit;
  const Ray ray{.origin = foot + up * above, .direction = -up, .length = 10 * above, .ignore = walker};
  RayHit hit;
  geometry->cast({&ray, 1}, {&hit, 1});
  if (!hit) return {};
  return {.height = dot(ray.origin, up) - hit.distance, .material = hit.material};
}

}  // namespace knell
