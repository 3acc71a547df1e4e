#include "acoustics/level.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace knell::acoustics {
namespace {

/// Metres. Anything smaller, such as a tumbling crate, changes no room and no route.
constexpr float smallest_change = 0.8F;
/// Seconds. A swinging door changes in every update, and what it outdates is looked for only this often.
constexpr double heeding_period = 0.1;
constexpr int weights_a_ray = 50;

Box in_frame(const ChangedBox& changed, const RayCaster& rays) {
  const auto held = [](float value, float otherwise) {
    return std::isnan(value) ? otherwise : std::clamp(value, -1e7F, 1e7F);
  };
  const Vec3 low{held(changed.min.x, -1e7F), held(changed.min.y, -1e7F), held(changed.min.z, -1e7F)};
  const Vec3 high{held(changed.max.x, 1e7F), held(changed.max.y, 1e7F), held(changed.max.z, 1e7F)};
  Box box;
  for (const float x : {low.x, high.x}) {
    for (const float y : {low.y, high.y}) {
      for (const float z : {low.z, high.z}) box.take_in(rays.frame().from_world(rays.space().to_engine({x, y, z})));
    }
  }
  return box;
}

/// Joins it to one that it overlaps, or to the nearest if there is no room.
template <class Boxes>
void merge_into(Boxes& boxes, const Box& box) {
  Box* other = std::ranges::find_if(boxes, [&](const Box& known) { return known.overlaps(box); });
  if (other == boxes.end()) {
    if (boxes.push_back(box)) return;
    other = std::ranges::min_element(boxes, {}, [&](const Box& known) { return distance_squared(known.min, box.min); });
  }
  other->take_in(box.min);
  other->take_in(box.max);
}

}  // namespace

Level::Level(const Geometry* geometry, const Surfaces& surfaces, const Space& space, std::uint64_t seed)
    : rays(geometry, surfaces, space), random(seed) {
  std::array<ChangedBox, 1> past{};
  is_told_ = geometry == nullptr || geometry->changes(cursor_, past).has_value();
}

void Level::take_change(const Box& box) {
  changed_at_ = now_;
  const Vec3 size = box.max - box.min;
  const float middle_side =
      size.x + size.y + size.z - std::max({size.x, size.y, size.z}) - std::min({size.x, size.y, size.z});
  if (middle_side < smallest_change / 2 || std::max({size.x, size.y, size.z}) < smallest_change) return;
  const Box grown = box.grown(0.05F);
  edges.forget(grown);
  slits.forget(grown);
  rays.unplug_cracks(grown);
  merge_into(changes_, grown);
  merge_into(unheeded_, grown);
}

void Level::begin_update(double now, const Frame& motion) {
  now_ = now;
  rays.next_update();
  changes_.clear();
  if (!motion.is_identity()) rays.set_frame(motion.after(rays.frame()));
  // While the frame moves, the boxes that the geometry tells of are round the whole of what carries it.
  const bool is_carried = std::exchange(is_shifting_, false) || !motion.is_identity();
  if (is_carried) carried_until_ = now + 0.5;
  if (rays.geometry() == nullptr) return;
  std::array<ChangedBox, 64> boxes;
  const std::optional<std::size_t> count = rays.geometry()->changes(cursor_, boxes);
  is_told_ = count.has_value();
  const std::size_t told = !is_carried ? std::min(count.value_or(0), boxes.size()) : 0;
  for (const ChangedBox& box : std::span{boxes}.first(told)) take_change(in_frame(box, rays));
  if (is_blind()) changed_at_ = now;
}

void Level::shift_origin(Vec3 offset) {
  rays.set_frame(Frame{offset}.after(rays.frame()));
  is_shifting_ = true;
}

void Level::poll(int count) {
  for (; count > 0 && is_blind() && !rays.refused(); --count) {
    if (const std::optional<Box> box = cells.poll()) take_change(*box);
  }
}

bool Level::learn(int rays_to_leave) {
  if (rays.geometry() == nullptr) return is_learning_ = false;
  const SkippedBody skipped{rays, 0};
  const auto may_go_on = [&] { return rays.left() > rays_to_leave && !rays.refused(); };
  if (now_ >= heed_at_ && !unheeded_.empty()) {
    while (!unheeded_.empty() && may_go_on()) {
      cells.outdate(unheeded_.back());
      // A link that is left stale is cut when a route over it is recast.
      roadmap.recheck(unheeded_.back());
      unheeded_.erase(unheeded_.size() - 1);
    }
    if (unheeded_.empty()) heed_at_ = now_ + heeding_period;
  }
  is_learning_ = true;
  while (is_learning_ && may_go_on()) {
    if (roadmap.has_work()) {
      roadmap.step();
    } else if (openings.is_behind(edges)) {
      for (const Vec3 middle : openings.catch_up_with(edges)) cells.heed_opening(middle);
    } else {
      is_learning_ = cells.step();
    }
  }
  return is_learning_;
}

int Level::sweeps_worth(int ray_count) const {
  return std::max(ray_count * weights_a_ray / static_cast<int>(exchange.size() + 8 * exchange.cell_count() + 1), 1);
}

void Level::digest(int sweeps) {
  if (counted_ != cells.revision()) {
    counted_ = cells.revision();
    exchange.count(cells, graph, openings, rays.surfaces());
  }
  if (exchange.settle_liveness(sweeps)) ++digested_;
}

}  // namespace knell::acoustics
