#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <vector>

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
    const Vec3 away = position - listener();
    const float weakest = 0.98F * weakest_kept_.load(std::memory_order_relaxed);
    const float square = std::max(dot(away, away), alike_within_metres * alike_within_metres);
    return limit.eighth_power < fourth_power(weakest * weakest * square);
  }
  /// Replaces `touches` with what has come since the last call, strongest at `listener` first.
  void take(Vec3 listener, std::vector<Touch>& touches);

 private:
  Vec3 listener() const {
    constexpr auto relaxed = std::memory_order_relaxed;
    return {listener_x_.load(relaxed), listener_y_.load(relaxed), listener_z_.load(relaxed)};
  }
  void keep_strongest();

  std::size_t kept_;
  std::mutex mutex_;
  std::vector<Touch> touches_;
  // Read outside the lock, so that in a big pile most reports are turned away without it.
  std::atomic<float> listener_x_{0}, listener_y_{0}, listener_z_{0};
  std::atomic<float> weakest_kept_{0};
};

}  // namespace knell::physics
