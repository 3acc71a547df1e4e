#pragma once

#include <array>
#include <atomic>

namespace knell {

/// Hands the latest value from one thread to another. Neither ever waits, and values not taken in time are skipped.
template <class T>
class TripleBuffer {
 public:
  template <class Make>
  explicit TripleBuffer(const Make& make) : values_{make(), make(), make()} {}

  /// The writer's copy. It holds an old value, so fill in all of it.
  T& draft() { return values_[draft_]; }
  void publish() { draft_ = spare_.exchange(draft_ | fresh, std::memory_order_acq_rel) & ~fresh; }

  /// The reader moves to the latest value. False if there is none newer.
  bool refresh() {
    if ((spare_.load(std::memory_order_relaxed) & fresh) == 0) return false;
    current_ = spare_.exchange(current_, std::memory_order_acq_rel) & ~fresh;
    return true;
  }
  const T& current() const { return values_[current_]; }

 private:
  static constexpr unsigned fresh = 4;

  std::array<T, 3> values_;
  unsigned draft_ = 0;
  alignas(64) std::atomic<unsigned> spare_{1};
  alignas(64) unsigned current_ = 2;
};

}  // namespace knell
