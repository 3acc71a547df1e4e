#include "motion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace knell::scene_run {
namespace {

/// Straight up or down keeps `yaw`; otherwise it is the shorter way round from it.
Vec3 heading_towards(Vec3 forward, float yaw) {
  const float level = std::hypot(forward.x, forward.z);
  if (level > 0) yaw += std::remainder(std::atan2(-forward.x, -forward.z) - yaw, 2 * std::numbers::pi_v<float>);
  return {yaw, std::atan2(forward.y, level), 0};
}

}  // namespace

float Track::Shift::share(double time) const {
  if (time >= end) return 1;
  return time <= start ? 0 : static_cast<float>((time - start) / (end - start));
}

Vec3 Track::at(double time) const {
  Vec3 value = origin_;
  for (const Shift& shift : shifts_) value += shift.by * shift.share(time);
  return value + drift_ * static_cast<float>(time);
}

Vec3 Track::velocity(double time) const {
  Vec3 sum = drift_;
  for (const Shift& shift : shifts_)
    if (time >= shift.start && time < shift.end) sum += shift.by / static_cast<float>(shift.end - shift.start);
  return sum;
}

void Track::shift_by(Vec3 by, double start, double end) { shifts_.push_back({by, start, end}); }

void Track::shift_to(Vec3 to, double start, double end) {
  for (Shift& shift : shifts_) shift = {shift.by * shift.share(start), shift.start, std::min(shift.end, start)};
  shift_by(to - at(end), start, end);
}

void Track::jump_early(double now, double until) {
  for (Shift& shift : shifts_)
    if (shift.start == shift.end && shift.end <= until) shift.start = shift.end = std::min(shift.end, now);
}

void Track::forget_before(double time) {
  for (const Shift& shift : shifts_)
    if (shift.end <= time) origin_ += shift.by;
  std::erase_if(shifts_, [&](const Shift& shift) { return shift.end <= time; });
}

Motion::Motion(Vec3 position, Vec3 velocity, Vec3 forward)
    : place_(position, velocity), heading_(heading_towards(forward, 0)) {}

void Motion::add(const TimedAction& timed) {
  const auto& [action, start, end] = timed;
  if (action.verb == SceneAction::Verb::move_to) place_.shift_to(action.vector, start, end);
  if (action.verb == SceneAction::Verb::move_by) place_.shift_by(action.vector, start, end);
  if (action.verb == SceneAction::Verb::turn)
    heading_.shift_to(heading_towards(action.vector, heading_.at(start).x), start, end);
}

void Motion::jump_early(double now, double until) {
  place_.jump_early(now, until);
  heading_.jump_early(now, until);
}

void Motion::forget_before(double time) {
  place_.forget_before(time);
  heading_.forget_before(time);
}

Vec3 Motion::forward(double time) const { return Placement{.rotation = rotation(time)}.apply({0, 0, -1}); }

Quaternion Motion::rotation(double time) const {
  const Vec3 half = heading_.at(time) / 2;
  const float sin_yaw = std::sin(half.x), cos_yaw = std::cos(half.x);
  const float sin_pitch = std::sin(half.y), cos_pitch = std::cos(half.y);
  return {cos_yaw * sin_pitch, sin_yaw * cos_pitch, -sin_yaw * sin_pitch, cos_yaw * cos_pitch};
}

}  // namespace knell::scene_run
