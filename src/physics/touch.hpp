#pragma once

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
  float gain = 0;   ///< 0 to 1, at the source.
  float heard = 0;  ///< The gain after distance, which ranks it.
  Vec3 rolling{};   ///< The velocity at which it rolls.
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

/// The most that a contact's gain could be as a hit, or else as a rub, whatever its bodies are.
struct GainLimit {
  bool hits = false;
  float gain = 0;
};
GainLimit gain_limit(const Contact& contact, float metres_per_unit);

/// The gain of rolling or sliding at this speed.
float rubbing_gain(float speed, float weight);
/// The pitch at which `body` rings when it touches `other`.
float pitch_of(const ContactBody& body, const ContactBody& other);
/// What a soft partner leaves of a material's treble, 0 to 1.
float brightness_against(float own_hardness, float other_hardness);

}  // namespace knell::physics
