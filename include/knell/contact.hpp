#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "knell/geometry.hpp"
#include "knell/material_id.hpp"
#include "knell/math.hpp"
#include "knell/shape.hpp"
#include "knell/space.hpp"

namespace knell {

// Points and velocities are in the game's space. Sizes are metres, and plain speeds metres a second.

/// A contact that closes more slowly than this is resting or jittering, and is no impact.
inline constexpr float min_impact_speed = 0.5F;
/// A contact that moves more slowly than this neither rolls nor slides.
inline constexpr float min_rubbing_speed = 0.08F;

/// One side of a contact.
struct ContactBody {
  BodyId id = 0;
  Material material = Material::standard;  ///< `guess_material()` finds one for a body that has none.
  float mass = 0;                          ///< Kilograms. 0 for what a hit cannot move.
  float size = 0;                          ///< The longest side. 0 for the ground and walls.
  Shape shape{};                           ///< In place of `size`.
  std::optional<Vec3> spot{};  ///< Where it is touched, -1 to 1 along each of its axes. Default: off centre.
  bool is_resting = false;     ///< It lies on something, which damps it.
};

/// Two bodies touching in one physics step. Report new and lasting contacts alike, one or several points a pair.
struct Contact {
  ContactBody a{}, b{};
  Vec3 point{};
  Vec3 normal{};    ///< Unit length, from `b` towards `a`.
  Vec3 velocity{};  ///< Of `a`'s surface relative to `b`'s at the point, before the solver stops it.
  /// Of `a`'s centre relative to `b`'s (to its surface, if `b` is immovable). A body that travels faster than its
  /// surface slips is rolling. Default: `velocity`, as for a body that does not turn.
  std::optional<Vec3> travel{};
  std::optional<float> load{};  ///< Newtons along the normal. Default: the lighter body's weight.
  Vec3 carried{};               ///< The velocity of `b`'s surface at the point, with which the sound moves.
};

/// True if the contact's velocities are too small to sound, so that an adapter need not work out its bodies.
inline bool is_still(const Contact& contact, float metres_per_unit = 1) {
  const float slowest = min_rubbing_speed / metres_per_unit;
  const Vec3 travel = contact.travel.value_or(Vec3{});
  return dot(contact.velocity, contact.velocity) < slowest * slowest && dot(travel, travel) < slowest * slowest;
}

/// A hit that the game knows of by itself.
struct Impact {
  Vec3 position{};
  Material a = Material::standard;
  std::optional<Material> b{};  ///< What `a` hit. None: only `a` sounds.
  float speed = 4;
  float mass = 10;             ///< Of `a`, in kilograms.
  float size = 0.5F;           ///< Of `a`.
  BodyId body = 0;             ///< Does not muffle the sound.
  Shape shape{};               ///< Of `a`, in place of `size`. It is hollow if `mass` is too light for it.
  std::optional<Vec3> spot{};  ///< Where `a` is struck, -1 to 1 along each of its axes. Default: off centre.
};

struct Break {
  ContactBody body{};
  Vec3 position{};
  float speed = 5;  ///< Of the hit that broke it.
  int pieces = 8;
};

enum class Shoe : std::uint8_t { bare, soft, hard, boot };
inline constexpr std::array<std::string_view, 4> shoe_names{"bare", "soft", "hard", "boot"};

struct Walker {
  Shoe shoe = Shoe::boot;
  float weight = 75;       ///< Kilograms, 1 to 1,000. Heavier is louder, lower and slower.
  std::uint64_t gait = 0;  ///< Any number. Each gives its own way of treading, long or short, bright or dull.

  friend bool operator==(const Walker&, const Walker&) = default;
};

struct Footstep {
  Vec3 position{};
  float strength = 0.4F;             ///< 0 to 1: about 0.4 for a walk, 0.7 for a sprint and 1 for a landing.
  std::optional<Material> ground{};  ///< Default: whatever a ray finds under `position`.
  BodyId body = 0;                   ///< The walker, whom that ray skips and who does not muffle the step.
  Walker walker{};                   ///< A gait of 0 is drawn from `body` and the engine's seed.
};

/// Finds one body's landings from its centre of mass, for a solver that does not report its floor.
class LandingDetector {
 public:
  /// `floor` is a height along the space's up axis, in the game's units.
  explicit LandingDetector(float floor = 0, Space space = {}) : floor_(floor), space_(space) {}

  /// Call after each step, with the height of the body's lowest point. A landing is a contact with stone.
  std::optional<Contact> step(const ContactBody& body, Vec3 centre, Vec3 velocity, float lowest);

 private:
  float floor_;
  Space space_;
  float fall_speed_ = 0;  ///< The fastest of this fall.
  bool landed_ = false;
};

}  // namespace knell
