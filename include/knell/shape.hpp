#pragma once

#include <cstdint>
#include <optional>

#include "knell/math.hpp"

namespace knell {

enum class Form : std::uint8_t {
  usual,  ///< Whatever things of its material usually are: a crate, a pane, a block.
  box,    ///< Also a bar or a plate.
  sphere,
  cylinder,  ///< Along Y.
};

/// A body's shape, from which its modes come.
struct Shape {
  Form form = Form::usual;
  Vec3 size{};  ///< Metres along the body's own axes; a sphere's diameter on each.
  /// Default: hollow if its mass is too light for a solid or, with no mass, if it is bulky and such things usually are.
  std::optional<bool> solid{};

  static constexpr Shape box(Vec3 sides, std::optional<bool> is_solid = {}) { return {Form::box, sides, is_solid}; }
  static constexpr Shape sphere(float radius, std::optional<bool> is_solid = {}) {
    return {Form::sphere, Vec3{2, 2, 2} * radius, is_solid};
  }
  static constexpr Shape cylinder(float radius, float height, std::optional<bool> is_solid = {}) {
    return {Form::cylinder, {2 * radius, height, 2 * radius}, is_solid};
  }

  friend bool operator==(const Shape&, const Shape&) = default;
};

}  // namespace knell
