#include "acoustics/ray_caster.hpp"

#include <algorithm>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {

RayHit RayCaster::ask_geometry(const Ray& ray) {
  // Every way out returns this one, so it is not copied: a copy of what the host has just written stalls the processor.
  RayHit hit;
  if (geometry_ == nullptr) return hit;
  if (left_ <= 0) {
    refused_ = true;
    hit = {.distance = 0, .normal = -ray.direction};
    return hit;
  }
  --left_;
  ++count_;
  if (converts_) {
    const Ray in_game{to_game(ray.origin), direction_to_game(ray.direction), ray.length / space_.metres_per_unit,
                      ray.ignore};
    geometry_->cast({&in_game, 1}, {&hit, 1});
    hit.distance *= space_.metres_per_unit;
    hit.normal = frame_.direction_from_world(space_.direction_to_engine(hit.normal));
  } else {
    geometry_->cast({&ray, 1}, {&hit, 1});
  }
  // Nothing that a host returns may reach the mix as a NaN.
  if (!hit) {
    hit = {};
    return hit;
  }
  hit.distance = std::clamp(hit.distance, 0.0F, ray.length);
  if (!(std::abs(dot(hit.normal, hit.normal) - 1) < 1e-3F)) {
    hit.normal = is_finite(hit.normal) ? normalized(hit.normal, -ray.direction) : -ray.direction;
  }
  return hit;
}

RayHit RayCaster::cast_past_bodies(Vec3 origin, Vec3 direction, float length) {
  RayHit hit = ask_geometry({origin, direction, length, listener_body_ != 0 ? listener_body_ : source_body_});
  // A ray can ignore only one body, so it is taken up again where it meets the other.
  for (int pass = 0; pass < 3 && hit.body != 0 && (hit.body == source_body_ || hit.body == listener_body_); ++pass) {
    const float gone = std::max(hit.distance - 0.002F, 0.0F);
    hit = ask_geometry({origin + direction * gone, direction, length - gone, hit.body});
    hit.distance += gone;
  }
  return hit;
}

RayHit RayCaster::cast(Vec3 origin, Vec3 direction, float length) {
  RayHit hit = cast_past_bodies(origin, direction, length);
  // The stride is longer inside a solid hedge, where some hosts answer with a hit at no distance.
  float stride = 0.002F;
  for (int layer = 0; layer < 40 && hit && !refused_ && surfaces_[hit.material].is_porous; ++layer) {
    thicket_ = {thicket_.layers + 1, hit.material};
    const float gone = hit.distance + stride;
    if (gone >= length) return {};
    hit = cast_past_bodies(origin + direction * gone, direction, length - gone);
    stride = hit.distance == 0 ? 0.1F : 0.002F * static_cast<float>(layer + 1);
    hit.distance += gone;
  }
  return hit;
}

RayHit RayCaster::cast_at_either_side(Vec3 origin, Vec3 direction, float length) {
  RayHit hit = cast(origin, direction, length);
  float reach = std::min(hit.distance - past_the_point, 100.0F);
  for (int sheets = 0; sheets < 3 && expects_one_sided_sheets() && reach > 0; ++sheets) {
    const RayHit behind = cast(origin + direction * reach, -direction, reach);
    if (!behind) break;
    hit = behind;
    hit.distance = reach - behind.distance;
    reach = hit.distance - past_the_point;
  }
  return hit;
}

RayHit RayCaster::between(Vec3 from, Vec3 to, float margin) {
  const float span = distance(from, to);
  if (span < 1e-4F || span + margin <= 0) return {};
  return cast(from, (to - from) / span, span + margin);
}

bool RayCaster::sees_back(Vec3 from, Vec3 to, float margin) {
  const float span = distance(from, to);
  const Vec3 start = margin < 0 && span > -margin ? lerp(to, from, -margin / span) : to;
  if (!between(start, from, 0)) return true;
  if (!refused_) expect_one_sided_sheets();
  return false;
}

}  // namespace knell::acoustics
