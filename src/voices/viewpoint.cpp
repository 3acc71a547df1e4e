#include "voices/viewpoint.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace knell {
namespace {

// Even a point is in both ears when it is this near, in metres, so that it can pass through the head.
constexpr float smallest_radius = 0.12F;
constexpr float least_extent_radius = 0.7F;  // Likewise for a line or a volume.

float gain_of_cone(const ConeShape& cone, Vec3 towards_listener) {
  const float angle = std::acos(std::clamp(dot(cone.axis, normalized(towards_listener, cone.axis)), -1.0F, 1.0F));
  const float outside = (angle - cone.inner_radians) / std::max(cone.outer_radians - cone.inner_radians, 1e-4F);
  return 1 + (cone.outer_gain - 1) * std::clamp(outside, 0.0F, 1.0F);
}

}  // namespace

ConeShape shape_of(const Cone& cone, const Space& space) {
  const auto half_angle = [](float degrees) {
    return std::clamp(degrees, 0.0F, 360.0F) * (std::numbers::pi_v<float> / 360);
  };
  return {normalized(point_in_engine(space, cone.direction)), half_angle(cone.inner_degrees),
          half_angle(cone.outer_degrees), std::clamp(cone.outer_gain, 0.0F, 1.0F)};
}

void Viewpoint::set(const Listener& listener) {
  view_.reset();
  camera_ = point_in_engine(space_, listener.position);
  centre_ = listener.distance_from ? point_in_engine(space_, *listener.distance_from) : camera_;
  velocity_ = listener.velocity ? std::optional{point_in_engine(space_, *listener.velocity)} : std::nullopt;

  const auto axis = [&](const std::optional<Vec3>& given, Vec3 usual) {
    return given ? normalized(point_in_engine(space_, *given), usual) : usual;
  };
  back_ = -axis(listener.forward, {0, 0, -1});
  // Looking straight up or down, the right ear stays where it was.
  const Vec3 kept_right = normalized(right_ - back_ * dot(right_, back_), up_);
  const Vec3 across = cross(axis(listener.up, {0, 1, 0}), back_);
  right_ = length(across) > 1e-4F ? normalized(across) : kept_right;
  up_ = cross(back_, right_);

  listener_ = listener;
  listener_.forward = space_.direction_to_game(-back_);
  listener_.up = space_.direction_to_game(up_);
}

void Viewpoint::start_as(const Viewpoint& other) {
  const std::uint8_t own = index_;
  *this = other;
  index_ = own;
  motion_.reset();
}

void Viewpoint::shift_origin(Vec3 offset) {
  camera_ += offset;
  centre_ += offset;
  motion_.shift_origin(offset);
  const Vec3 in_game = space_.to_game(offset);
  listener_.position += in_game;
  if (listener_.distance_from) *listener_.distance_from += in_game;
  if (view_) view_ = {view_->x + in_game.x, view_->y + in_game.y, view_->width, view_->height};
}

HWY_NOINLINE Vec3 Viewpoint::point_of_extent(const Emitter& emitter) const {
  const Extent& extent = *emitter.extent;
  if (const auto& spot = extent.shelters[index_].spot) return emitter.position + *spot;
  const Vec3 from = view_ ? space_.to_engine({view_->x + view_->width / 2, view_->y + view_->height / 2, 0}) : centre_;
  return emitter.position + extent.nearest(from - emitter.position);
}

AcousticSource Viewpoint::source_of(const Emitter& emitter) const {
  // One with no place in the level still rings in the listener's room.
  if (!is_in_level(emitter))
    return {.position = centre_, .transmission = emitter.transmission.value_or(1), .listener = index_};
  return {.position = world_position(emitter),
          .body = emitter.body,
          .curve = emitter.curve,
          .transmission = emitter.transmission,
          .listener = index_};
}

float Viewpoint::distance_to(const Emitter& emitter) const {
  if (emitter.rides) return length(emitter.position);
  return view_ ? 0 : distance(world_position(emitter), centre_);
}

Bearing Viewpoint::bearing_in_space(const Emitter& emitter, const Arrival& arrival) const {
  const Vec3 offset = emitter.rides ? emitter.position : turn(arrival.position - camera_);
  const float apart = length(offset);
  Bearing bearing{.distance_gain = emitter.curve.gain(arrival.distance)};
  if (apart > 1e-6F) bearing.direction = offset / apart;
  const float reach = 2 * std::max(emitter.radius, smallest_radius);
  if (apart < reach) bearing.spread = smoothstep(1 - apart / reach);
  bearing.spread = std::max(bearing.spread, arrival.spread);
  if (emitter.extent) widen(emitter, arrival, bearing);
  if (emitter.cone)
    bearing.cone_gain =
        gain_of_cone(*emitter.cone, emitter.rides ? -emitter.position : centre_ - world_position(emitter));
  return bearing;
}

// All of a line or a volume counts while its nearest point is in the open. Round a corner it comes as any sound does.
HWY_NOINLINE void Viewpoint::widen(const Emitter& emitter, const Arrival& arrival, Bearing& bearing) const {
  constexpr float hidden_detour = 1;  // Metres.
  const Extent& extent = *emitter.extent;
  const float detour = arrival.distance - distance_to(emitter);
  const auto& spot = extent.shelters[index_].spot;
  const float open = spot ? 0 : smoothstep(1 - detour / hidden_detour);
  const Vec3 whole =
      turn(extent.mean_direction(camera_ - emitter.position, std::max(emitter.radius, least_extent_radius)));
  // An outdoor volume fills the opening that it is heard through.
  const float focus = (1 - bearing.spread) * (spot ? arrival.distance / std::hypot(arrival.distance, 1.5F) : 1);
  const Vec3 mean = lerp(bearing.direction * focus, whole, open);
  bearing.direction = normalized(mean, bearing.direction);
  bearing.spread = std::max(0.0F, 1 - length(mean));
}

void Viewpoint::follow(Emitter& emitter, float seconds) const {
  constexpr float same_vehicle = 25;  // Metres: a railway carriage.
  const Vec3 offset = emitter.position - centre_;
  const bool near = dot(offset, offset) < same_vehicle * same_vehicle;
  emitter.motion.update(emitter.position, emitter.velocity, seconds, motion_, near);
}

float Viewpoint::doppler(const Emitter& emitter) const {
  Vec3 outward = normalized(emitter.position - centre_, {});
  // Each part of a line or a volume has a shift of its own, and this is their mean: none along a river, or in rain.
  if (emitter.extent && motion_.velocity() != emitter.motion.velocity())
    outward = emitter.extent->mean_direction(centre_ - emitter.position, std::max(emitter.radius, least_extent_radius));
  // Held well short of the speed of sound, where the formula blows up.
  const auto along = [&](Vec3 velocity) {
    return std::clamp(dot(velocity, outward), -speed_of_sound / 2, speed_of_sound / 2);
  };
  return (speed_of_sound + along(motion_.velocity())) / (speed_of_sound + along(emitter.motion.velocity()));
}

Vec3 Viewpoint::on_screen(const Emitter& emitter) const { return space_.to_game(world_position(emitter)); }

float Viewpoint::screen_gain(const Emitter& emitter) const {
  if (emitter.curve.falloff == Falloff::none) return 1;
  const Vec3 at = on_screen(emitter);
  const float beyond_x = std::max({view_->x - at.x, at.x - view_->x - view_->width, 0.0F});
  const float beyond_y = std::max({view_->y - at.y, at.y - view_->y - view_->height, 0.0F});
  // It is gone a screen's length outside.
  return smoothstep(1 - std::hypot(beyond_x, beyond_y) / std::max(view_->width, view_->height));
}

Bearing Viewpoint::screen_bearing(const Emitter& emitter) const {
  constexpr float pan_at_edge = 0.6F, widest_pan = 0.85F;
  const Vec3 at = on_screen(emitter);
  const Vec3 offset{at.x - view_->x - view_->width / 2, 0, at.y - view_->y - view_->height / 2};
  const float side = std::clamp(pan_at_edge * offset.x / (view_->width / 2), -widest_pan, widest_pan);
  // For cues, the top of the screen is ahead.
  return {.direction = normalized(offset), .distance_gain = screen_gain(emitter), .screen_side = side};
}

}  // namespace knell
