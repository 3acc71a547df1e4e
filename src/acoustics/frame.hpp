#pragma once

#include <array>
#include <span>

#include "acoustics/fixed_list.hpp"
#include "knell/geometry.hpp"
#include "knell/space.hpp"

namespace knell::acoustics {

/// A frame of reference, or a rigid motion: a turn and then a shift. It is kept in doubles, since a level's frame is
/// the product of every update's motion.
class Frame {
 public:
  Frame() = default;
  explicit Frame(Vec3 shift) : Frame({0, 0, 0, 1}, {shift.x, shift.y, shift.z}) {}
  /// From the game's space into knell's.
  Frame(const PartPose& pose, const Space& space);

  /// This motion, made after `first`.
  Frame after(const Frame& first) const;
  Frame inverse() const;
  bool is_identity() const { return is_identity_; }

  Vec3 direction_to_world(Vec3 own) const {
    return is_identity_ ? own : axes_[0] * own.x + axes_[1] * own.y + axes_[2] * own.z;
  }
  Vec3 direction_from_world(Vec3 world) const {
    return is_identity_ ? world : Vec3{dot(world, axes_[0]), dot(world, axes_[1]), dot(world, axes_[2])};
  }
  Vec3 to_world(Vec3 own) const { return direction_to_world(own) + origin_; }
  Vec3 from_world(Vec3 world) const { return direction_from_world(world - origin_); }
  /// Whether the two motions take what is within a few metres of `place` to the same places.
  bool agrees_with(const Frame& other, Vec3 place) const;

  friend bool operator==(const Frame&, const Frame&) = default;

 private:
  using Quaternion = std::array<double, 4>;
  using Shift = std::array<double, 3>;

  Frame(const Quaternion& turn, const Shift& shift);

  Quaternion turn_{0, 0, 0, 1};
  Shift shift_{};
  std::array<Vec3, 3> axes_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 origin_{};
  bool is_identity_ = true;
};

/// How much of a listener's view one rigid part fills.
struct PartShare {
  PartId part = 0;
  float share = 0;
};

/// Finds how a listener's surroundings move: as the parts that fill most of the view do. In a car that is the cabin,
/// and beside one it is the street.
class Carrier {
 public:
  static constexpr std::size_t max_parts = 12;

  void watch(std::span<const PartShare> parts, const Geometry& geometry, const Space& space);
  /// Their motion since the last call, in the world. `listener` is where the listener is now.
  Frame motion(Vec3 listener, const Geometry& geometry, const Space& space);
  /// Everything has moved by this, so it is no motion.
  void shift_origin(Vec3 offset);

 private:
  struct Watched {
    PartShare seen{};
    Frame pose{};
  };

  FixedList<Watched, max_parts> watched_;
  Vec3 listener_{};
};

}  // namespace knell::acoustics
