#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "support/house.hpp"

namespace knell::test {

/// The true shortest ways through a house. With one storey, ways bend only round door jambs and the answer is exact:
/// the shortest way on the plan, climbing evenly. With two, points are spaced along every edge that a way can bend
/// round.
class VisibilityGraph {
 public:
  struct Truth {
    float length = std::numeric_limits<float>::infinity();
    Vec3 direction{};
  };

  VisibilityGraph(const House& house, int storeys) : level_(house.geometry()), on_plan_(storeys == 1) {
    for (int storey = 0; storey < storeys; ++storey) {
      const Vec3 lift{0, static_cast<float>(storey) * (House::height + House::wall), 0};
      for (const auto& door : house.doors()) {
        add_rim({door.gap.min + lift, door.gap.max + lift}, door.rooms[1] == door.rooms[0] + 1 ? &Vec3::x : &Vec3::z);
      }
    }
    if (!on_plan_) add_rim(house.stairwell(), &Vec3::y);
    for (Vec3& point : points_) point = house.placement().apply(point);
    neighbours_.resize(points_.size());
    for (std::size_t a = 0; a < points_.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        if (!sees(points_[a], points_[b])) continue;
        neighbours_[a].push_back(b);
        neighbours_[b].push_back(a);
      }
    }
  }

  bool sees(Vec3 from, Vec3 to) const {
    const Ray ray{from, normalized(to - from), distance(from, to)};
    RayHit hit;
    level_->cast({&ray, 1}, {&hit, 1});
    return !hit;
  }

  void set_listener(Vec3 listener) {
    listener_ = listener;
    best_.assign(points_.size(), {});
    const Vec3 start = placed(listener);
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      if (sees(start, points_[i])) best_[i] = {distance(start, points_[i]), normalized(points_[i] - start)};
      open.push_back(i);
    }
    while (!open.empty()) {
      std::iter_swap(std::ranges::min_element(open, {}, [&](std::size_t i) { return best_[i].length; }),
                     open.end() - 1);
      const std::size_t from = open.back();
      open.pop_back();
      for (const std::size_t to : neighbours_[from]) {
        const float length = best_[from].length + distance(points_[from], points_[to]);
        if (length < best_[to].length) best_[to] = {length, best_[from].direction};
      }
    }
  }

  /// None for a sound that is in sight.
  std::optional<Truth> way_to(Vec3 source) const {
    const Vec3 end = placed(source);
    if (sees(placed(listener_), end)) return std::nullopt;
    Truth truth;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const float length = best_[i].length + distance(points_[i], end);
      if (length < truth.length && sees(points_[i], end)) truth = {length, best_[i].direction};
    }
    const Vec3 climb{0, on_plan_ ? source.y - listener_.y : 0, 0};
    return Truth{std::hypot(truth.length, climb.y), normalized(truth.direction * truth.length + climb)};
  }

 private:
  Vec3 placed(Vec3 point) const { return {point.x, on_plan_ ? 1 : point.y, point.z}; }

  /// Points just clear of the two rims of a hole that runs along `through`.
  void add_rim(MeshBox hole, float Vec3::* through) {
    for (float Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      hole.min.*axis += axis == through ? -0.002F : 0.002F;
      hole.max.*axis -= axis == through ? -0.002F : 0.002F;
    }
    float Vec3::* const across = through == &Vec3::x ? &Vec3::z : &Vec3::x;
    float Vec3::* const along = through == &Vec3::y ? &Vec3::z : &Vec3::y;
    const int steps = on_plan_ ? 0 : 10;
    for (const Vec3 face : {hole.min, hole.max}) {
      const auto add = [&](float across_share, float along_share) {
        Vec3 point = face;
        point.*across = std::lerp(hole.min.*across, hole.max.*across, across_share);
        point.*along = std::lerp(hole.min.*along, hole.max.*along, along_share);
        points_.push_back(placed(point));
      };
      for (int i = 0; i <= steps; ++i) {
        for (const float side : {0.0F, 1.0F}) {
          add(side, static_cast<float>(i) / 10);
          if (i % 2 == 1 && (side == 1 || through == &Vec3::y)) add(static_cast<float>(i) / 10, side);
        }
      }
    }
  }

  std::shared_ptr<const Geometry> level_;
  bool on_plan_;
  std::vector<Vec3> points_;
  std::vector<std::vector<std::size_t>> neighbours_;
  std::vector<Truth> best_;
  Vec3 listener_{};
};

}  // namespace knell::test
