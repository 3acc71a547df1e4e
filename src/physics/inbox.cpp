#include "physics/inbox.hpp"

#include <algorithm>

namespace knell::physics {
namespace {

constexpr std::size_t inbox_slack = 2;  // Room for this many times what is kept, so that pruning is rare.

float heard_at(Vec3 listener, const Touch& touch) {
  return touch.gain / std::max(distance(listener, touch.position), Inbox::alike_within_metres);
}

}  // namespace

Inbox::Inbox(std::size_t kept) : kept_(kept) { touches_.reserve(kept * inbox_slack); }

void Inbox::add(Touch touch) {
  touch.heard = heard_at(listener(), touch);
  if (touch.heard < weakest_kept_.load(std::memory_order_relaxed)) return;
  const std::lock_guard lock(mutex_);
  touches_.push_back(touch);
  if (touches_.size() == kept_ * inbox_slack) keep_strongest();
}

void Inbox::take(Vec3 listener, std::vector<Touch>& touches) {
  {
    const std::lock_guard lock(mutex_);
    keep_strongest();
    touches.reserve(kept_);
    touches.assign(touches_.begin(), touches_.end());
    // A crowd is much the same from one update to the next, so most of the next can be turned away from the start.
    weakest_kept_ = touches_.size() > kept_ / 2 ? 0.75F * weakest_kept_ : 0;
    touches_.clear();
    listener_x_ = listener.x;
    listener_y_ = listener.y;
    listener_z_ = listener.z;
  }
  for (Touch& touch : touches) touch.heard = heard_at(listener, touch);
  std::ranges::sort(touches, outranks);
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
