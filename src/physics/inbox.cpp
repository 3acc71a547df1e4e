#include "physics/inbox.hpp"

#include <algorithm>
#include <cmath>

namespace knell::physics {
namespace {

constexpr std::size_t inbox_slack = 2;  // Room for this many times what is kept, so that pruning is rare.

}  // namespace

Inbox::Inbox(std::size_t kept) : kept_(kept) { touches_.reserve(kept * inbox_slack); }

void Inbox::add(Touch touch) {
  touch.heard = touch.gain / std::sqrt(square_of_reach(touch.position));
  if (touch.heard < weakest_kept_.load(std::memory_order_relaxed)) return;
  const std::lock_guard lock(mutex_);
  touches_.push_back(touch);
  if (touches_.size() == kept_ * inbox_slack) keep_strongest();
}

void Inbox::take(std::span<const Vec3> listeners, Vec3 untold_shift, std::vector<Touch>& touches) {
  {
    const std::lock_guard lock(mutex_);
    keep_strongest();
    touches.reserve(kept_);
    touches.assign(touches_.begin(), touches_.end());
    // A crowd is much the same from one update to the next, so most of the next can be turned away from the start.
    weakest_kept_ = touches_.size() > kept_ / 2 ? 0.75F * weakest_kept_ : 0;
    touches_.clear();
    for (std::size_t index = 0; index < listeners.size(); ++index) set_listener(index, listeners[index]);
    listener_count_ = listeners.size();
  }
  for (Touch& touch : touches) {
    if (square_of_reach(touch.position + untold_shift) < square_of_reach(touch.position))
      touch.position += untold_shift;
    touch.heard = touch.gain / std::sqrt(square_of_reach(touch.position));
  }
  std::ranges::sort(touches, outranks);
}

void Inbox::shift_origin(Vec3 offset) {
  const std::lock_guard lock(mutex_);
  for (Touch& touch : touches_) touch.position += offset;
  for (std::size_t index = 0; index < listener_count_; ++index) set_listener(index, listener(index) + offset);
}

void Inbox::set_listener(std::size_t index, Vec3 position) {
  for (std::size_t axis = 0; const float value : {position.x, position.y, position.z})
    listeners_[index][axis++].store(value, relaxed);
}

void Inbox::keep_strongest() {
  std::ranges::sort(touches_, [](const Touch& first, const Touch& second) {
    return first.key != second.key ? first.key < second.key : outranks(first, second);
  });
  const auto repeats = std::ranges::unique(touches_, [](const Touch& first, const Touch& second) {
    return first.key == second.key && first.key != BodyPair{};
  });
  touches_.erase(repeats.begin(), repeats.end());
  // Also when just full, or the threshold would depend on whether a pair's strongest report came first or last.
  if (touches_.size() < kept_) return;
  std::ranges::nth_element(touches_, touches_.begin() + static_cast<std::ptrdiff_t>(kept_ - 1), outranks);
  touches_.resize(kept_);
  weakest_kept_ = touches_.back().heard;
}

}  // namespace knell::physics
