#include "knell/internal/part_watcher.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell {
namespace {

ChangedBox box_round(const ChangedBox& a, const ChangedBox& b) {
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

/// About the farthest that any point of the part has gone.
float farthest_move(const PartWatcher::Part& from, const PartWatcher::Part& to) {
  const auto manhattan = [](Vec3 way) { return std::abs(way.x) + std::abs(way.y) + std::abs(way.z); };
  float turn = 0;
  for (std::size_t axis = 0; axis < 4; ++axis) turn += std::abs(from.pose.rotation[axis] - to.pose.rotation[axis]);
  return std::max({manhattan(from.pose.position - to.pose.position), manhattan(from.bounds.min - to.bounds.min),
                   manhattan(from.bounds.max - to.bounds.max), turn * manhattan(to.bounds.max - to.bounds.min) / 2});
}

}  // namespace

std::size_t add_change(std::span<ChangedBox> boxes, std::size_t count, const ChangedBox& change) {
  if (count < boxes.size()) {
    boxes[count++] = change;
  } else if (!boxes.empty()) {
    ChangedBox& nearest = *std::ranges::min_element(boxes, {}, [&](const ChangedBox& box) {
      const ChangedBox both = box_round(change, box);
      return dot(both.max - both.min - box.max + box.min, {1, 1, 1});
    });
    nearest = box_round(change, nearest);
  }
  return count;
}

void PartWatcher::shift_origin(Vec3 offset) {
  for (Seen& seen : seen_) {
    for (Vec3* point : {&seen.part.pose.position, &seen.part.bounds.min, &seen.part.bounds.max}) *point += offset;
  }
}

void PartWatcher::see(std::size_t slot, const Part& part) {
  if (slot >= seen_.size()) seen_.resize(slot + 1);
  Seen& seen = seen_[slot];
  seen.is_present = true;
  if (seen.part.id != part.id) {
    note(seen.part);
    note(part);
  } else if (farthest_move(seen.part, part) > least_move_ || touched_ == part.id || touched_ == every_part) {
    note({part.id, {}, box_round(seen.part.bounds, part.bounds)});
  } else {
    return;  // Its old place is kept, so that a slow creep adds up.
  }
  seen.part = part;
}

void PartWatcher::note(const Part& part) {
  if (part.id == 0) return;
  // In a big pile, finding the best box for each body would cost more than it saves.
  constexpr std::size_t most_placed = 64;
  if (++noted_ <= most_placed || count_ < boxes_.size() || boxes_.empty()) {
    count_ = add_change(boxes_, count_, part.bounds);
  } else {
    boxes_.back() = box_round(boxes_.back(), part.bounds);
  }
}

std::size_t PartWatcher::finish(std::uint64_t& cursor) {
  for (Seen& seen : seen_) {
    if (!std::exchange(seen.is_present, false)) note(std::exchange(seen.part, {}));
  }
  touched_ = 0;
  noted_ = 0;
  const bool is_stale = std::exchange(cursor, round_ + 1) != round_;
  ++round_;
  if (!is_stale || boxes_.empty()) return count_;
  constexpr Vec3 everywhere{1e9F, 1e9F, 1e9F};
  boxes_[0] = {-everywhere, everywhere};
  return 1;
}

}  // namespace knell
