#include <algorithm>
#include <cmath>

#include "knell/footsteps.hpp"

// Height alone fires early, at the dip in mid-swing. There the foot is rushing past the other, which stands on the
// ground. So a low foot is down only if it has stopped relative to the other, or the other is in the air. Both tests
// read the same in place, with root motion and on a moving platform.

namespace knell {
namespace {

// Lengths are in leg lengths, and speeds in leg lengths a second.
constexpr float step_lift = 0.04F;          // Less is a shuffle.
constexpr float contact_band = 0.022F;      // This near its resting height, a foot is on the ground.
constexpr float heel_strike_band = 0.065F;  // A tilted foot touches with its ankle this high.
constexpr float clearly_higher = 0.1F;
constexpr float still_speed = 0.15F;
constexpr float stopped_speed = 0.5F;
constexpr float landing_speed = 1.2F;
constexpr float stopped_share = 0.35F;  // Of the swing's top speed.
constexpr float highest_rest = 0.35F;
constexpr float legs_per_separation = 2.2F;

constexpr float heel_strike_seconds = 0.07F;  // From slowing down to taking weight.
constexpr float shortest_step_seconds = 0.12F;
constexpr float shortest_jump_seconds = 0.28F;  // A sprinter's flight is shorter.
constexpr float speed_smoothing_seconds = 0.015F;

bool is_finite_pose(const FootPose& foot) {
  return is_finite(foot.ankle) && is_finite(foot.toe.value_or(Vec3{})) && std::isfinite(foot.ground);
}

}  // namespace

float StepDetector::Foot::clearance() const {
  return std::min(points[0].height - points[0].rest, points[1].height - points[1].rest);
}

bool StepDetector::Foot::is_descending(float leg) const {
  return std::max(points[0].rising, points[1].rising) < -still_speed * leg;
}

StepDetector::StepDetector(float leg_length, Vec3 up)
    : up_(normalized(up, {0, 1, 0})), leg_(leg_length), leg_is_given_(leg_length > 0 && std::isfinite(leg_length)) {}

void StepDetector::cut() {
  has_pose_ = false;
  passing_ = flight_ = fall_speed_ = 0;
  for (Foot& foot : feet_) foot = {.points = foot.points};
}

Steps StepDetector::update(const std::array<FootPose, 2>& feet, double seconds) {
  if (!(seconds >= 0) || (seconds < 1e-6 && has_pose_) || !std::ranges::all_of(feet, is_finite_pose)) return {};
  const auto elapsed = static_cast<float>(std::min(seconds, 1.0));
  const bool had_pose = has_pose_;
  measure(feet, elapsed);
  if (!had_pose) return {};

  Steps steps;
  for (std::size_t side = 0; side < 2; ++side) {
    Foot& foot = feet_[side];
    const Foot& other = feet_[1 - side];
    const bool down = comes_down(foot, other, elapsed);
    learn_rest(foot, other, elapsed);
    if (!down) continue;
    steps[side] = strength_of(foot);
    foot = {.points = foot.points, .lowest = std::max(foot.clearance(), 0.0F), .since_step = 0};
  }
  return steps;
}

void StepDetector::measure(const std::array<FootPose, 2>& feet, float seconds) {
  const float share = 1 - std::exp(-seconds / speed_smoothing_seconds);
  for (std::size_t side = 0; side < 2; ++side) {
    const std::array places{feet[side].ankle, feet[side].toe.value_or(feet[side].ankle)};
    for (std::size_t index = 0; index < 2; ++index) {
      Point& point = feet_[side].points[index];
      const float height = dot(places[index], up_) - feet[side].ground;
      point.rising = has_pose_ ? std::lerp(point.rising, (height - point.height) / seconds, share) : 0;
      point.height = height;
      if (!has_rest_) point.rest = height;
    }
  }
  Vec3 apart = feet[0].ankle - feet[1].ankle;
  apart -= up_ * dot(apart, up_);
  if (has_pose_) passing_ = std::lerp(passing_, distance(apart, apart_) / seconds, share);
  apart_ = apart;
  if (!leg_is_given_) {
    const float leg = legs_per_separation * length(apart);
    leg_ = has_rest_ ? std::lerp(leg_, leg, 1 - std::exp(-seconds)) : leg;
  }
  has_pose_ = has_rest_ = true;

  const auto in_air = [&](const Foot& foot) { return foot.lifted && std::abs(foot.clearance()) > contact_band * leg_; };
  const bool flying = std::ranges::all_of(feet_, in_air);
  since_flight_ = flying ? 0 : since_flight_ + seconds;
  if (flying) {
    flight_ += seconds;
    fall_speed_ = std::max(fall_speed_, -std::max(feet_[0].points[0].rising, feet_[1].points[0].rising));
  }
  if (since_flight_ > (is_landing() ? 0.2F : 0.03F)) flight_ = fall_speed_ = 0;
}

bool StepDetector::is_landing() const { return flight_ > shortest_jump_seconds && fall_speed_ > landing_speed * leg_; }

bool StepDetector::may_bear_weight(const Foot& foot, const Foot& other) const {
  if (foot.points[0].height > other.points[0].height + 2 * clearly_higher * leg_) return false;
  const bool stopped = passing_ < std::max(stopped_share * foot.fastest, stopped_speed * leg_);
  const bool other_is_up = other.clearance() > std::max(foot.clearance(), 0.0F) + clearly_higher * leg_ ||
                           other.points[0].height > foot.points[0].height + 2 * clearly_higher * leg_;
  // In a walk with no double support the feet never stop passing, since one leaves as the other lands.
  const bool other_has_left = other.clearance() > std::max(foot.clearance(), 0.0F) + step_lift * leg_ &&
                              std::min(other.points[0].rising, other.points[1].rising) > still_speed * leg_;
  return stopped || other_is_up || other_has_left || is_landing();
}

bool StepDetector::comes_down(Foot& foot, const Foot& other, float seconds) const {
  const float clearance = foot.clearance();
  foot.since_step += seconds;
  foot.lowest = std::clamp(clearance, 0.0F, foot.lowest);
  // Far below its resting height means that this was learnt in the air, and the foot is on its way down.
  foot.lifted |= clearance > foot.lowest + step_lift * leg_ || clearance < -step_lift * leg_;
  if (!foot.lifted) return false;
  foot.fastest = std::max(foot.fastest, passing_);
  if (foot.touching) *foot.touching += seconds;
  if (foot.touching >= heel_strike_seconds) return true;
  if (foot.since_step < shortest_step_seconds || !may_bear_weight(foot, other)) return false;

  if (clearance < -contact_band * leg_) return !foot.is_descending(leg_);
  if (clearance < contact_band * leg_) return true;
  const bool swing_ended = foot.fastest > 2 * stopped_speed * leg_ && passing_ < stopped_share * foot.fastest;
  const bool settled = std::abs(foot.points[0].rising) < still_speed * leg_ && passing_ < stopped_speed * leg_ &&
                       foot.fastest > stopped_speed * leg_;
  if (!foot.touching && clearance < heel_strike_band * leg_ && (swing_ended || settled)) foot.touching = 0;
  return false;
}

void StepDetector::learn_rest(Foot& foot, const Foot& other, float seconds) const {
  const bool is_lower = foot.points[0].height < other.points[0].height + contact_band * leg_;
  for (Point& point : foot.points) {
    if (point.height < point.rest) {
      if (point.rising > -still_speed * leg_ && (!foot.lifted || may_bear_weight(foot, other))) {
        point.rest = point.height;
      }
    } else if (is_lower && std::abs(point.rising) < still_speed * leg_ && point.rest < highest_rest * leg_) {
      // A standing foot shows where the rest is now, after a change of shoes or a ground that was misjudged.
      point.rest = std::min(point.height, point.rest + still_speed * leg_ * seconds);
    }
  }
}

float StepDetector::strength_of(const Foot& foot) const {
  if (is_landing()) return std::min(0.7F + 0.4F * flight_, 1.0F);
  return std::clamp(0.12F + 0.07F * foot.fastest / std::max(leg_, 1e-9F), 0.15F, 0.78F);
}

}  // namespace knell
