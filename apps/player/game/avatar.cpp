#include "game/avatar.hpp"

#include <QtMath>
#include <algorithm>
#include <cmath>

namespace knell::player {
namespace {

constexpr float eye_height = 1.7F, body_radius = 0.3F, highest_step = 0.45F, deepest_fall = 200;  // Metres.
constexpr float walk_speed = 2.6F, sprint_speed = 6, jump_speed = 4.2F;                           // Metres a second.
constexpr float gravity = 9.81F;
constexpr float longest_slice = 0.02F;  // Seconds, so that a slow frame moves the body as fast ones would.
constexpr Vec3 skyward{0, 1, 0};

RayHit first_hit(const Geometry* geometry, Vec3 origin, Vec3 direction, float reach) {
  const Ray ray{origin, direction, reach};
  RayHit hit;
  if (geometry) geometry->cast({&ray, 1}, {&hit, 1});
  return hit;
}

Vec3 heading(float degrees) { return {std::sin(qDegreesToRadians(degrees)), 0, -std::cos(qDegreesToRadians(degrees))}; }

}  // namespace

void Avatar::place(Vec3 eyes, Vec3 forward, const Geometry* geometry) {
  const RayHit ground = first_hit(geometry, eyes, -skyward, deepest_fall);
  *this = {};
  on_thin_air_ = !ground;
  height_ = std::clamp(ground.distance, 2 * highest_step, eye_height);
  home_ = feet_ = eyes - skyward * std::min(ground.distance, eye_height);
  yaw_ = qRadiansToDegrees(std::atan2(forward.x, -forward.z));
  pitch_ = std::clamp(qRadiansToDegrees(std::atan2(forward.y, std::hypot(forward.x, forward.z))), -89.0F, 89.0F);
}

Vec3 Avatar::forward() const {
  return heading(yaw_) * std::cos(qDegreesToRadians(pitch_)) + skyward * std::sin(qDegreesToRadians(pitch_));
}

Listener Avatar::listener() const {
  return {.position = feet_ + skyward * (height_ - eye_lag_), .forward = forward(), .velocity = velocity_};
}

std::array<Vec3, 2> Avatar::ankles(const Geometry* geometry) const {
  constexpr float ankle_height = 0.08F, hip_width = 0.2F;
  const Vec3 travel{velocity_.x, 0, velocity_.z};
  const float speed = length(travel), effort = std::min(speed / walk_speed * 2, 1.0F);
  std::array<Vec3, 2> ankles{};
  for (std::size_t side = 0; side < 2; ++side) {
    // Each foot swings forward through the air, and goes back along the ground.
    const float angle = qDegreesToRadians(180 * (gait_ + static_cast<float>(side)));
    const float ahead = -(0.1F * effort + 0.055F * speed) * std::cos(angle);
    Vec3 sole =
        feet_ + heading(yaw_ + 90) * (hip_width * (static_cast<float>(side) - 0.5F)) + normalized(travel) * ahead;
    // On a stair it stands on its own tread.
    const RayHit tread =
        grounded_ ? first_hit(geometry, sole + skyward * highest_step, -skyward, 2 * highest_step) : RayHit{};
    if (tread) sole.y += highest_step - tread.distance;
    ankles[side] = sole + skyward * (ankle_height + (grounded_ ? 0.14F * effort * std::max(std::sin(angle), 0.0F) : 0));
  }
  return ankles;
}

void Avatar::slide(Vec3 move, const Geometry& geometry) {
  // Feelers fan out ahead at the knees, chest and eyes. Each takes away the part of the move that goes into its wall.
  const float bearing = qRadiansToDegrees(std::atan2(move.x, -move.z));
  const float reach = body_radius + length(move);
  for (const float spread : {0.0F, -40.0F, 40.0F, -80.0F, 80.0F}) {
    for (const float level : {highest_step, (highest_step + height_) / 2, height_}) {
      const Vec3 way = heading(bearing + spread);
      const RayHit hit = first_hit(&geometry, feet_ + skyward * level, way, reach);
      if (!hit) continue;
      Vec3 inward = normalized({hit.normal.x, 0, hit.normal.z}, way);
      if (dot(inward, way) < 0) inward = -inward;
      move -= inward * std::max(dot(move, inward), 0.0F);
    }
  }
  // In a sharp corner, sliding along one wall leads into the other.
  const bool blocked = length(move) > 0 && first_hit(&geometry, feet_ + skyward * height_, normalized(move),
                                                     body_radius / 2 + length(move));
  if (!blocked) feet_ += move;
}

void Avatar::walk(float seconds, const Intent& intent, const Geometry* geometry) {
  Vec3 wish = heading(yaw_) * intent.ahead + heading(yaw_ + 90) * intent.right;
  wish = wish / std::max(length(wish), 1.0F) * (intent.sprint ? sprint_speed : walk_speed);
  const Vec3 before = feet_;
  const Vec3 move = lerp({velocity_.x, 0, velocity_.z}, wish, std::min(seconds * 14, 1.0F)) * seconds;
  if (!geometry) {
    feet_ += move;
  } else if (length(move) > 1e-6F) {
    slide(move, *geometry);
  }
  velocity_ = (feet_ - before) / seconds + skyward * velocity_.y;
  if (grounded_) gait_ = std::fmod(gait_ + distance(feet_, before) / (intent.sprint ? 1.7F : 1.1F), 2.0F);
}

void Avatar::fall(float seconds, const Geometry* geometry) {
  velocity_.y -= gravity * seconds;
  if (velocity_.y > 0 && first_hit(geometry, feet_ + skyward * height_, skyward, 0.25F)) velocity_.y = 0;
  // Walking keeps the feet on a stair that goes down.
  const float drop = grounded_ ? highest_step : -velocity_.y * seconds;
  const RayHit hit = first_hit(geometry, feet_ + skyward * highest_step, -skyward, highest_step + std::max(drop, 0.0F));
  float ground = feet_.y + highest_step - hit.distance;
  if (on_thin_air_) ground = std::max(ground, home_.y);
  if (velocity_.y > 0 || ground < feet_.y - drop) {
    grounded_ = false;
    feet_.y += velocity_.y * seconds;
    return;
  }
  if (grounded_) eye_lag_ += ground - feet_.y;
  feet_.y = ground;
  velocity_.y = 0;
  grounded_ = true;
}

void Avatar::step(float seconds, const Intent& intent, const Geometry* geometry) {
  yaw_ = std::remainder(yaw_ + intent.turn, 360.0F);
  pitch_ = std::clamp(pitch_ + intent.tilt, -89.0F, 89.0F);
  if (intent.jump && grounded_) {
    velocity_.y = jump_speed;
    grounded_ = false;
  }
  const auto slices = static_cast<int>(std::ceil(seconds / longest_slice));
  for (int i = 0; i < slices; ++i) {
    const float slice = seconds / static_cast<float>(slices);
    walk(slice, intent, geometry);
    fall(slice, geometry);
    eye_lag_ *= 1 - slice * 12;
  }
  const bool off_the_edge =
      velocity_.y < -15 && !first_hit(geometry, feet_ + skyward * height_, -skyward, deepest_fall);
  if (off_the_edge && !on_thin_air_) place(home_ + skyward * height_, forward(), geometry);
}

}  // namespace knell::player
