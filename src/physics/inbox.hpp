#pragma once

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
  explicit Inbox(std::size_t kept);

  /// Any thread.
  void add(Touch touch);
  /// Any thread. True if a touch of this gain, within a few centimetres of `position`, would not be kept.
  bool is_too_weak(float gain, Vec3 position) const;
  /// Replaces `touches` with what has come since the last call, strongest at `listener` first.
  void take(Vec3 listener, std::vector<Touch>& touches);

 private:
  Vec3 listener() const;
  void keep_strongest();

  std::size_t kept_;
  std::mutex mutex_;
  std::vector<Touch> touches_;
  // Read outside the lock, so that in a big pile most reports are turned away without it.
  std::atomic<float> listener_x_{0}, listener_y_{0}, listener_z_{0};
  std::atomic<float> weakest_kept_{0};
};

}  // namespace knell::physics
