#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "knell/listener.hpp"
#include "physics/touch.hpp"

namespace knell::physics {

/// Keeps the strongest touches that any threads report between two updates, in fixed memory. What it keeps does not
/// depend on their order.
class Inbox {
 public:
  static constexpr float alike_within_metres = 4;  ///< So that nearby the strongest hit wins, not the nearest.

  explicit Inbox(std::size_t kept);

  /// Any thread.
  void add(Touch touch);
  /// Any thread. True if no touch under this limit, within a few centimetres of `position`, would be kept.
  bool is_too_weak(GainLimit limit, Vec3 position) const {
    const float weakest = 0.98F * weakest_kept_.load(std::memory_order_relaxed);
    const float square = square_of_reach(position);
    return limit.eighth_power < fourth_power(weakest * weakest * square);
  }
  /// Replaces `touches` with what has come since the last call, strongest at its nearest listener first. If the game
  /// has moved its origin by `untold_shift` unannounced, a touch may be from before that or after.
  void take(std::span<const Vec3> listeners, Vec3 untold_shift, std::vector<Touch>& touches);
  void shift_origin(Vec3 offset);

 private:
  using AtomicPoint = std::array<std::atomic<float>, 3>;
  static constexpr auto relaxed = std::memory_order_relaxed;

  Vec3 listener(std::size_t index) const {
    const AtomicPoint& point = listeners_[index];
    return {point[0].load(relaxed), point[1].load(relaxed), point[2].load(relaxed)};
  }
  void set_listener(std::size_t index, Vec3 position);
  /// Of the distance to the nearest listener, or of `alike_within_metres`.
  float square_of_reach(Vec3 position) const {
    float least = dot(position - listener(0), position - listener(0));
    for (std::size_t index = listener_count_.load(relaxed); index-- > 1;)
      least = std::min(least, dot(position - listener(index), position - listener(index)));
    return std::max(least, alike_within_metres * alike_within_metres);
  }
  void keep_strongest();

  std::size_t kept_;
  std::mutex mutex_;
  std::vector<Touch> touches_;
  // Read outside the lock, so that in a big pile most reports are turned away without it.
  std::array<AtomicPoint, max_listeners> listeners_{};
  std::atomic<std::size_t> listener_count_{1};
  std::atomic<float> weakest_kept_{0};
};

}  // namespace knell::physics
