#pragma once

#include <cmath>
#include <optional>

#include "knell/material_id.hpp"
#include "knell/math.hpp"

namespace knell::test {

/// A body that the Bullet and Jolt test worlds can both make.
struct TestBody {
  Vec3 centre{};
  Vec3 size{0.5F, 0.5F, 0.5F};
  bool round = false;
  float density = 600;  ///< 0 for what cannot move.
  std::optional<Material> material = Material::wood;
  Vec3 velocity{}, spin{};
  bool sensor = false;
  bool on_second_layer = false;
  bool character = false;  ///< A capsule that cannot tip over.
  bool fast = false;       ///< With continuous collision detection.

  float mass() const { return density * size.x * size.y * size.z * (round ? 0.5236F : 1); }
};

inline constexpr TestBody stone_floor{
    .centre = {0, -0.5F, 0}, .size = {40, 1, 40}, .density = 0, .material = Material::stone};

/// A closed bin with `count` crates and balls, which tumble as `tumbling_gravity()` turns.
template <class World>
void fill_tumbler(World& world, int count) {
  const int side = static_cast<int>(std::ceil(std::cbrt(count)));
  const float reach = 0.35F * static_cast<float>(side) + 1;
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    const Vec3 size = (Vec3{1, 1, 1} - axis) * (2 * reach) + axis * 2;
    for (const float way : {-reach, reach})
      world.add({.centre = axis * way, .size = size, .density = 0, .material = {}});
  }
  const auto place = [&](int index) {
    return 0.6F * (static_cast<float>(index % side) - static_cast<float>(side - 1) / 2);
  };
  for (int body = 0; body < count; ++body) {
    world.add({.centre = {place(body), place(body / side), place(body / side / side)},
               .size = {0.4F, 0.4F, 0.4F},
               .round = body % 3 == 0,
               .material = static_cast<Material>(1 + body % 7),
               .spin = {static_cast<float>(body % 5), 1, static_cast<float>(body % 4)}});
  }
}

inline Vec3 tumbling_gravity(int frame) {
  const float angle = 0.02F * static_cast<float>(frame);
  return {9.81F * std::sin(angle), -9.81F * std::cos(angle), 0};
}

}  // namespace knell::test
