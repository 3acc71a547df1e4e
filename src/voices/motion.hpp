#pragma once

#include <algorithm>
#include <optional>

#include "knell/math.hpp"

namespace knell {

/// The velocity of something that may only ever be given positions.
class Motion {
 public:
  /// Forgets the past, so that the next position is not a move.
  void reset() { *this = {}; }
  Vec3 velocity() const { return velocity_; }

  void update(Vec3 position, const std::optional<Vec3>& given, float seconds) {
    if (given || !known_) {
      velocity_ = last_ = before_last_ = given.value_or(Vec3{});
    } else {
      // A game may move things less often than it updates, so wait a little before calling it rest.
      still_for_ += seconds;
      if (still_for_ <= 0 || (position == position_ && still_for_ < 0.06F)) return;
      add_sample((position - position_) / still_for_);
    }
    position_ = position;
    still_for_ = 0;
    known_ = true;
  }

 private:
  void add_sample(Vec3 sample) {
    if (dot(sample, sample) > speed_of_sound * speed_of_sound) sample = {};
    // A teleport is one wild sample, which the median of three never picks.
    const auto median = [](float a, float b, float c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); };
    const Vec3 middle{median(sample.x, last_.x, before_last_.x), median(sample.y, last_.y, before_last_.y),
                      median(sample.z, last_.z, before_last_.z)};
    before_last_ = last_;
    last_ = sample;
    // Smooths the jitter in a game's frame times.
    velocity_ = lerp(velocity_, middle, std::min(1.0F, still_for_ * 25));
    if (dot(velocity_, velocity_) < 1e-6F) velocity_ = {};
  }

  Vec3 position_, velocity_, last_, before_last_;
  float still_for_ = 0;
  bool known_ = false;
};

}  // namespace knell
