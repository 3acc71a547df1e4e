#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "knell/math.hpp"

namespace knell {

/// The velocity of something that may only ever be given positions, perhaps on another clock than the updates', such as
/// a physics step or a network's. It is the ratio of smoothed moves to smoothed intervals, and the smoothing is only as
/// long as the unevenness of the timing needs.
class Motion {
 public:
  /// Forgets the past, so that the next position is not a move.
  void reset() { *this = {}; }
  Vec3 velocity() const { return velocity_; }
  /// How far it went in the last update.
  Vec3 last_step() const { return waited_ == 0 ? move_ : Vec3{}; }
  /// How far `position` is from where it would be after `seconds` more.
  Vec3 unexpected_move(Vec3 position, float seconds) const {
    return known_ ? position - position_ - velocity_ * seconds : Vec3{};
  }
  void shift_origin(Vec3 offset) { position_ += offset; }

  void update(Vec3 position, const std::optional<Vec3>& given, float seconds) {
    waited_ += seconds;
    if (known_ && position != position_ && waited_ > 0) {
      const Vec3 move = position - position_;
      if (!given) take(move, seconds);
      move_ = move;
      interval_ = waited_;
      position_ = position;
      waited_ = 0;
    } else if (!known_) {
      position_ = position;
      waited_ = 0;
    } else if (waited_ > std::max(shortest_wait, 2.5F * usual_interval_)) {
      velocity_ = {};
    }
    if (given) velocity_ = *given;
    known_ = true;
  }

  /// The same for a sound, which has no past when it starts. If it keeps pace with `listener` it takes over that one's
  /// past, and if it is `near` it is taken to do so until either has moved.
  void update(Vec3 position, const std::optional<Vec3>& given, float seconds, const Motion& listener, bool near) {
    if (given || tried_) {
      update(position, given, seconds);
      return;
    }
    const Vec3 own = position - position_, theirs = listener.last_step();
    const bool moved = known_ && (own != Vec3{} || theirs != Vec3{});
    if (moved && squared(own - theirs) < 0.06F * squared(theirs)) {
      *this = listener;
      position_ = position;
    } else {
      velocity_ = {};
      update(position, given, seconds);
      if (!moved && near && listener.is_under_way()) velocity_ = listener.velocity_;
    }
    tried_ = moved;
  }

 private:
  static constexpr float shortest_wait = 0.06F;     // Seconds without a move before it counts as rest.
  static constexpr float longest_interval = 0.35F;  // Seconds. Moves further apart are separate jumps.
  static constexpr float walking_pace = 3;          // Metres a second. Too little shift to be worth doubting.

  bool is_under_way() const { return move_ != Vec3{} && waited_ < longest_interval; }
  static float squared(Vec3 vector) { return dot(vector, vector); }

  /// A teleport is a move that is like neither the velocity so far nor the move before, and is left out.
  void take(Vec3 move, float frame) {
    const auto is_within = [off = squared(move - velocity_ * waited_)](float metres) { return off <= metres * metres; };
    const float walk = walking_pace * waited_;
    const bool expected =
        is_within(walk) || is_within(1.25F * length(velocity_) * std::max(waited_, usual_interval_) + walk);
    if (velocity_ == Vec3{} || !expected) {
      const auto alike = [](Vec3 a, Vec3 b) { return squared(a - b) < 0.3F * std::max(squared(a), squared(b)); };
      const bool repeated = alike(move, move_) || alike(move * std::min(interval_, frame), move_ * waited_) ||
                            alike(move * interval_, move_ * waited_);
      if (waited_ > longest_interval || !(expected || repeated)) return;
      moves_ = moves_twice_ = {};
      intervals_ = intervals_twice_ = lateness_ = steady_for_ = 0;
      usual_interval_ = waited_;
    } else if (jitter_ < frame / 2 && has_slipped(move)) {
      // Until the smoothing has grown, the slip would be heard as a change of speed.
      move = move_ * (waited_ / interval_);
      jitter_ = frame;
    } else {
      measure_jitter(move);
    }
    // A move that skipped an update was made at some unknown time within one.
    if (waited_ > frame) jitter_ = std::max(jitter_, frame);
    usual_interval_ += (waited_ - usual_interval_) * 0.25F;
    const float smoothing = std::clamp(8 * jitter_, 0.012F, 0.35F);
    const float kept = smoothing / (smoothing + usual_interval_);
    moves_ = moves_ * kept + move;
    intervals_ = intervals_ * kept + waited_;
    moves_twice_ = moves_twice_ * kept + moves_;
    intervals_twice_ = intervals_twice_ * kept + intervals_;
    velocity_ = moves_twice_ / intervals_twice_;
  }

  /// Whether a steady speed has exactly doubled or halved, as when a clock close to the updates' gains or loses a step.
  bool has_slipped(Vec3 move) const {
    const float steps = waited_ < 1.5F * interval_ ? 2 : 1;
    return steady_for_ > 0.25F && squared(move - move_ * steps) < 0.01F * squared(move_);
  }

  /// Uneven timing makes the speed go up and down, where a real change goes one way.
  void measure_jitter(Vec3 move) {
    const float speed = length(move) * interval_, before = length(move_) * waited_;  // Both times both intervals.
    const float lateness = std::max(waited_, interval_) * (before - speed) / std::max({before, speed, 1e-20F});
    jitter_ *= 1 - std::min(0.5F * waited_, 1.0F);
    // The lesser of the two if their signs differ, with no branch: in steady motion the sign is a toss-up.
    const float along = lateness * std::copysign(1.0F, -lateness_);
    jitter_ = std::max(jitter_, std::min(along, std::abs(lateness_)));
    lateness_ = lateness;
    steady_for_ = std::abs(lateness) < 0.1F * waited_ ? steady_for_ + waited_ : 0;
  }

  Vec3 position_, velocity_;
  float waited_ = 0;  // Seconds since the last move.
  bool known_ = false, tried_ = false;
  Vec3 move_;  // The last one, which took `interval_`.
  float interval_ = 0, usual_interval_ = 0;
  float lateness_ = 0, jitter_ = 0;  // Seconds by which the last move's timing seemed out, and by which they may be.
  float steady_for_ = 0;             // Seconds.
  Vec3 moves_, moves_twice_;         // Leaky sums, and leaky sums of those.
  float intervals_ = 0, intervals_twice_ = 0;
};

}  // namespace knell
