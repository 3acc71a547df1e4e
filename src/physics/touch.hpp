#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "knell/contact.hpp"

namespace knell::physics {

using BodyPair = std::pair<BodyId, BodyId>;

/// What a report comes to, in knell's own space. `a` is the body that is easier to move.
struct Touch {
  ContactBody a{}, b{};
  bool has_b = true;
  Vec3 position{};
  Vec3 normal{0, 1, 0};  ///< From `b` towards `a`.
  Vec3 carried{};        ///< The velocity of `b`'s surface.
  float speed = 0;       ///< At which a hit closes.
  float gain = 0;        ///< 0 to 1, at the source.
  float heard = 0;       ///< The gain after distance, which ranks it.
  Vec3 rolling{};        ///< The velocity at which it rolls.
  Vec3 slip{};
  float weight = 0;  ///< How hard it presses, about 1 for ten kilograms.
  int pieces = 0;
  /// Of touches with the same key, only the strongest in an update counts. Zeros are the key of nothing.
  BodyPair key{};
};

/// A total order, strongest first, so that the order of reporting plays no part.
bool outranks(const Touch& first, const Touch& second);

/// Each gives nothing if what is reported makes no such sound. Their arguments are finite.
std::optional<Touch> hit_in(const Contact& contact, const Space& space);
std::optional<Touch> rub_in(const Contact& contact, const Space& space);
std::optional<Touch> hit_in(const Impact& impact, const Space& space);
Touch hit_in(const Break& broken, const Space& space);

inline constexpr float earth_gravity = 9.81F;
inline constexpr float loudest_hit_speed = 10;  ///< Metres a second: a fall of five metres.
inline constexpr float loudest_rub_speed = 6;
inline constexpr float greatest_heft = 1.35F;  ///< The most that mass multiplies a gain by.

constexpr float fourth_power(float value) { return (value * value) * (value * value); }

/// The most that a contact's gain could be as a hit, or else as a rub, whatever its bodies are.
struct GainLimit {
  bool hits = false;
  float eighth_power = 0;  ///< This is asked of every contact in a world, and so takes no roots.
};

inline GainLimit gain_limit(const Contact& contact, float metres_per_unit) {
  const float closing = -dot(contact.velocity, contact.normal) * metres_per_unit;
  constexpr float heft = fourth_power(greatest_heft * greatest_heft);
  if (closing >= min_impact_speed) {
    return {true, heft * fourth_power(closing * closing * (1 / (loudest_hit_speed * loudest_hit_speed)))};
  }
  const Vec3 travel = contact.travel.value_or(Vec3{});
  const float scale = metres_per_unit * (1 / loudest_rub_speed);
  const float square = std::max(dot(contact.velocity, contact.velocity), dot(travel, travel)) * scale * scale;
  return {false, heft * square * square * square};
}

/// The gain of rolling or sliding at this speed.
float rubbing_gain(float speed, float weight);
/// What a soft partner leaves of a material's gain, 0 to 1.
float share_against(float own_hardness, float other_hardness);

}  // namespace knell::physics
