#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "knell/mesh.hpp"
#include "knell/random.hpp"

namespace knell::test {

/// A random house of three by three rooms, each 4 to 7 m a side, with doors 0.9 m wide in walls 0.2 m thick, turned off
/// the axes. Every room can be reached, most by more than one way. Link `knell::mesh`.
class House {
 public:
  static constexpr float wall = 0.2F, door_width = 0.9F, door_height = 2.1F, height = 2.8F, ear_height = 1.7F;
  static constexpr std::size_t room_count = 9;

  struct Door {
    MeshBox gap;  ///< In the house's own frame, like `boxes()`.
    std::array<std::size_t, 2> rooms;
  };

  /// An upper storey has the same plan, and is reached by a stairwell in one room's ceiling.
  explicit House(std::uint64_t seed, int storeys = 1) : random_(seed * 7919 + 13) {
    for (auto* lines : {&xs_, &zs_}) {
      for (std::size_t i = 1; i < 4; ++i) (*lines)[i] = (*lines)[i - 1] + random_.uniform(4, 7) + wall;
    }
    // Drawn apart, since compilers evaluate arguments in different orders.
    const float turn = random_.uniform(0.1F, 1.4F);
    placement_ = Placement::turned({0, 1, 0}, turn, {random_.uniform(-9, 9), 0, 3});
    choose_doors();
    const MeshBox stair_room = room(random_.below(room_count));
    stairwell_ = {stair_room.min + Vec3{0.6F, height, 0.6F}, stair_room.min + Vec3{1.8F, height + wall, 3.1F}};
    for (int storey = 0; storey <= storeys; ++storey) {
      const float floor = static_cast<float>(storey) * (height + wall);
      add_slab(floor, storey > 0 && storey < storeys);
      if (storey < storeys) add_walls(floor);
    }
  }

  const std::vector<MeshBox>& boxes() const { return boxes_; }
  const std::vector<Door>& doors() const { return doors_; }
  const MeshBox& stairwell() const { return stairwell_; }
  /// From the house's own frame to the world.
  const Placement& placement() const { return placement_; }

  /// Solid boxes or, to load the ray caster, their faces cut into at least so many triangles.
  std::shared_ptr<MeshGeometry> geometry(std::size_t triangles = 0) const {
    MeshShape shape{.boxes = triangles > 0 ? std::vector<MeshBox>{} : boxes_};
    for (const MeshBox& box : triangles > 0 ? boxes_ : std::vector<MeshBox>{}) {
      for (const MeshTriangle& face : box_triangles(box)) cut(face, (triangles - 1) / (12 * boxes_.size()) + 1, shape);
    }
    auto level = std::make_shared<MeshGeometry>();
    level->add(*MeshPiece::build(std::move(shape)), placement_);
    return level;
  }

  /// The air of a ground-floor room, in the house's own frame.
  MeshBox room(std::size_t index) const {
    const std::size_t x = index % 3, z = index / 3;
    return {{xs_[x] + wall, 0, zs_[z] + wall}, {xs_[x + 1], height, zs_[z + 1]}};
  }

  /// In the world, at least 0.5 m from the walls.
  Vec3 point_in(std::size_t index, Random& random, float y) const {
    const MeshBox air = room(index);
    const float x = random.uniform(air.min.x + 0.5F, air.max.x - 0.5F);
    return placement_.apply({x, y, random.uniform(air.min.z + 0.5F, air.max.z - 0.5F)});
  }
  /// In any ground-floor room, at any height that a sound might be.
  Vec3 random_point(Random& random) const {
    const std::size_t index = random.below(room_count);
    return point_in(index, random, random.uniform(0.3F, 2));
  }

  /// The listener's place in the world at each of `count` steps of `stride` metres, from room to room through the
  /// doors.
  std::vector<Vec3> walk(std::size_t count, float stride, Random& random) const {
    std::size_t here = random.below(room_count);
    std::vector<Vec3> steps{point_in(here, random, ear_height)};
    while (steps.size() < count) {
      const Door& door = doors_[random.below(static_cast<std::uint32_t>(doors_.size()))];
      if (door.rooms[0] != here && door.rooms[1] != here) continue;
      const std::size_t next = door.rooms[0] + door.rooms[1] - here;
      const Vec3 middle{(door.gap.min.x + door.gap.max.x) / 2, ear_height, (door.gap.min.z + door.gap.max.z) / 2};
      const Vec3 through =
          (door.rooms[1] == door.rooms[0] + 1 ? Vec3{1, 0, 0} : Vec3{0, 0, 1}) * (next > here ? 0.7F : -0.7F);
      for (const Vec3 goal : {placement_.apply(middle - through), placement_.apply(middle + through),
                              point_in(next, random, ear_height)}) {
        while (distance(steps.back(), goal) > stride)
          steps.push_back(steps.back() + normalized(goal - steps.back()) * stride);
      }
      here = next;
    }
    steps.resize(count);
    return steps;
  }

 private:
  /// Halves the triangle across its longest side, again and again.
  static void cut(MeshTriangle triangle, std::size_t pieces, MeshShape& shape) {
    if (pieces <= 1) return shape.triangles.push_back(triangle);
    auto& [a, b, c] = triangle.corners;
    while (distance(a, b) < std::max(distance(b, c), distance(c, a))) triangle.corners = {b, c, a};
    cut({{a, lerp(a, b, 0.5F), c}, triangle.material}, pieces / 2, shape);
    cut({{lerp(a, b, 0.5F), b, c}, triangle.material}, pieces - pieces / 2, shape);
  }
  /// A random spanning tree of the rooms, and four in ten of the other walls.
  void choose_doors() {
    std::vector<std::array<std::size_t, 2>> pairs;
    for (std::size_t a = 0; a < room_count; ++a) {
      if (a % 3 < 2) pairs.push_back({a, a + 1});
      if (a / 3 < 2) pairs.push_back({a, a + 3});
    }
    std::array<std::size_t, room_count> group{};
    std::iota(group.begin(), group.end(), 0);
    for (; !pairs.empty(); pairs.pop_back()) {
      std::swap(pairs[random_.below(static_cast<std::uint32_t>(pairs.size()))], pairs.back());
      const auto [a, b] = pairs.back();
      const std::size_t joined = group[a];
      if (joined == group[b] && !random_.chance(0.4F)) continue;
      for (std::size_t& member : group) member = member == joined ? group[b] : member;
      const MeshBox air = room(a);
      const float share = random_.uniform();
      const Vec3 slid =
          lerp(air.min + Vec3{0.3F, 0, 0.3F}, air.max - Vec3{0.3F + door_width, 0, 0.3F + door_width}, share);
      const Vec3 corner = b == a + 1 ? Vec3{air.max.x, 0, slid.z} : Vec3{slid.x, 0, air.max.z};
      const Vec3 size = b == a + 1 ? Vec3{wall, door_height, door_width} : Vec3{door_width, door_height, wall};
      doors_.push_back({{corner, corner + size}, {a, b}});
    }
  }

  /// The box, less a hole that goes right through it.
  void add_with_hole(MeshBox box, const MeshBox& hole) {
    for (float Vec3::* axis : {&Vec3::x, &Vec3::z, &Vec3::y}) {
      MeshBox low = box, high = box;
      low.max.*axis = hole.min.*axis;
      high.min.*axis = hole.max.*axis;
      if (hole.min.*axis > box.min.*axis + 0.01F) boxes_.push_back(low);
      if (hole.max.*axis < box.max.*axis - 0.01F) boxes_.push_back(high);
      box.min.*axis = hole.min.*axis;
      box.max.*axis = hole.max.*axis;
    }
  }

  void add_slab(float top, bool has_stairwell) {
    const MeshBox slab{
        {0, top - wall, 0}, {xs_[3] + wall, top, zs_[3] + wall}, top == 0 ? Material::wood : Material::stone};
    if (has_stairwell) return add_with_hole(slab, stairwell_);
    boxes_.push_back(slab);
  }

  void add_walls(float floor) {
    const Vec3 lift{0, floor, 0};
    const auto add = [&](Vec3 from, Vec3 to) {
      const MeshBox box{from + lift, to + lift + Vec3{wall, height, wall}, Material::stone};
      for (const Door& door : doors_) {
        const Vec3 middle = lerp(door.gap.min, door.gap.max, 0.5F);
        if (middle.x > box.min.x && middle.x < box.max.x && middle.z > box.min.z && middle.z < box.max.z) {
          return add_with_hole(box, {door.gap.min + lift, door.gap.max + lift});
        }
      }
      boxes_.push_back(box);
    };
    for (std::size_t line = 0; line < 4; ++line) {
      for (std::size_t i = 0; i < 3; ++i) {
        add({xs_[line], 0, zs_[i]}, {xs_[line], 0, zs_[i + 1]});
        add({xs_[i], 0, zs_[line]}, {xs_[i + 1], 0, zs_[line]});
      }
    }
  }

  Random random_;
  std::array<float, 4> xs_{}, zs_{};  ///< Where each wall begins.
  Placement placement_;
  std::vector<MeshBox> boxes_;
  std::vector<Door> doors_;
  MeshBox stairwell_;
};

}  // namespace knell::test
