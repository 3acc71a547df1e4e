#include "physics/inbox.hpp"

#include <algorithm>

namespace knell::physics {
namespace {

constexpr std::size_t inbox_slack = 3;  // Room for this many times what is kept, so that pruning is rare.

/// Within a few metres all count alike, so that nearby the strongest hit wins, not the nearest.
float heard_at(Vec3 listener, const Touch& touch) {
  return touch.gain / std::max(distance(listener, touch.position), 4.0F);
}

}  // namespace

Inbox::Inbox(std::size_t kept) : kept_(kept) { touches_.reserve(kept * inbox_slack); }

void Inbox::add(Touch touch) {
  constexpr auto relaxed = std::memory_order_relaxed;
  touch.heard = heard_at({listener_x_.load(relaxed), listener_y_.load(relaxed), listener_z_.load(relaxed)}, touch);
  if (!(touch.heard >= weakest_kept_.load(relaxed))) return;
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
    touches_.clear();
    weakest_kept_ = 0;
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
  if (touches_.size() <= kept_) return;
  std::ranges::nth_element(touches_, touches_.begin() + static_cast<std::ptrdiff_t>(kept_ - 1), outranks);
  touches_.resize(kept_);
  weakest_kept_ = touches_.back().heard;
}

}  // namespace knell::physics
