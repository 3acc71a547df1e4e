#include "acoustics/ray_caster.hpp"

#include <hwy/base.h>

#include <algorithm>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

constexpr float plug_radius = 0.025F, plug_reach = 2;  // Metres.

}  // namespace

HWY_INLINE RayHit RayCaster::ask_geometry(const Ray& ray) {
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

RayHit RayCaster::cast(Vec3 origin, Vec3 direction, float length) {
  const Ray ray{origin, direction, length, listener_body_ != 0 ? listener_body_ : source_body_};
  RayHit hit = ask_geometry(ray);
  if (hit && (is_skipped(hit.body) || surfaces_[hit.material].is_porous)) go_past(ray, hit);
  return hit;
}

void RayCaster::go_past(const Ray& ray, RayHit& hit) {
  // The stride is longer inside a solid hedge, where some hosts answer with a hit at no distance.
  float stride = 0.002F;
  for (int bodies = 0, layers = 0; hit && !refused_;) {
    // A ray can ignore only one body, so it is taken up again where it meets the other.
    const bool is_body = is_skipped(hit.body) && ++bodies <= 3;
    if (!is_body) {
      if (!surfaces_[hit.material].is_porous || ++layers > 40) return;
      thicket_ = {thicket_.layers + 1, hit.material};
      bodies = 0;
    }
    const float gone = is_body ? std::max(hit.distance - 0.002F, 0.0F) : hit.distance + stride;
    hit = gone < ray.length ? ask_geometry({ray.origin + ray.direction * gone, ray.direction, ray.length - gone,
                                            is_body ? hit.body : ray.ignore})
                            : RayHit{};
    stride = hit.distance == 0 ? 0.1F : 0.002F * static_cast<float>(std::max(layers, 1));
    hit.distance += gone;
  }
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
  const Vec3 direction = (to - from) / span;
  RayHit hit = cast(from, direction, span + margin);
  for (const Plug& plug : plugs_) {
    // Where the two lines come closest.
    const Vec3 offset = plug.middle - from, across = cross(direction, plug.along);
    const float slant = dot(across, across);
    if (squared(dot(offset, across)) >= squared(plug_radius) * slant) continue;
    const float metres = dot(cross(offset, plug.along), across) / slant,
                up = dot(cross(offset, direction), across) / slant;
    if (metres > 0 && metres < std::min(hit.distance, span + margin) && std::abs(up) < plug_reach)
      hit = {.distance = metres, .normal = -direction};
  }
  return hit;
}

bool RayCaster::sees_past_plugs(Vec3 from, Vec3 to, float margin) {
  if (plugs_.empty()) return sees(from, to, margin);
  const auto plugs = std::exchange(plugs_, {});
  const bool is_seen = sees(from, to, margin);
  plugs_ = plugs;
  return is_seen;
}

void RayCaster::plug_crack(Vec3 point, Vec3 along) {
  if (plugs_.full()) plugs_.erase(0);
  plugs_.push_back({point, along});
}

void RayCaster::unplug_cracks(const Box& box) {
  plugs_.erase_if([&](const Plug& plug) { return box.contains(plug.middle); });
}

bool RayCaster::sees_back(Vec3 from, Vec3 to, float margin) {
  const float span = distance(from, to);
  const Vec3 start = margin < 0 && span > -margin ? lerp(to, from, -margin / span) : to;
  const RayHit hit = between(start, from, 0);
  if (!hit) return true;
  const Vec3 direction = normalized(from - start);
  suspect_one_sided_sheet(start + direction * hit.distance, facing(hit.normal, direction));
  return false;
}

/// A line that clips a solid's edge, or starts inside it, is also blocked one way only.
void RayCaster::suspect_one_sided_sheet(Vec3 point, Vec3 normal) {
  constexpr int updates_remembered = 300;
  constexpr float aside = 0.15F, usual_wall = 0.6F;  // Metres.
  if (refused_ || two_way_updates_ > updates_remembered / 2) return;
  const Vec3 offset = (sideways(normal) + cross(sideways(normal), normal)) * aside;
  const auto is_one_sided = [&](Vec3 place) {
    return cast(place + normal * aside, -normal, 2 * aside) &&
           !cast(place - normal * usual_wall, normal, usual_wall + aside);
  };
  if (is_one_sided(point + offset) && is_one_sided(point - offset)) two_way_updates_ = updates_remembered;
}

}  // namespace knell::acoustics
