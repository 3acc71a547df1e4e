#pragma once

#include <cstdint>
#include <utility>

namespace knell {

/// How many buffers a sound server should hold: two, one more after each dropout, and one fewer again after each clean
/// half minute.
class QueueDepth {
 public:
  explicit QueueDepth(double buffer_seconds) : buffer_seconds_(buffer_seconds) {}

  std::uint32_t buffers() const { return buffers_; }
  void ran_dry() { ran_dry_ = true; }

  /// Call it for each buffer that is sent.
  bool changes_after_a_buffer() {
    const std::uint32_t before = buffers_;
    clean_seconds_ += buffer_seconds_;
    if (std::exchange(ran_dry_, false)) {
      clean_seconds_ = 0;
      if ((buffers_ + 1) * buffer_seconds_ < longest_seconds) ++buffers_;
    } else if (clean_seconds_ >= seconds_to_recover && buffers_ > fewest) {
      clean_seconds_ = 0;
      --buffers_;
    }
    return buffers_ != before;
  }

 private:
  static constexpr std::uint32_t fewest = 2;
  static constexpr double longest_seconds = 0.085;  ///< Much more, and a sound is plainly late for its picture.
  static constexpr double seconds_to_recover = 30;

  double buffer_seconds_;
  double clean_seconds_ = 0;
  std::uint32_t buffers_ = fewest;
  bool ran_dry_ = false;
};

}  // namespace knell
