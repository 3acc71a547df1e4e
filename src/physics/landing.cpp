#include <algorithm>
#include <cmath>

#include "knell/body_traits.hpp"
#include "knell/contact.hpp"

namespace knell {

std::optional<Contact> LandingDetector::step(const ContactBody& body, Vec3 centre, Vec3 velocity, float lowest) {
  constexpr float floor_margin = 0.05F;
  const Vec3 up = space_.direction_to_game({0, 1, 0});
  const float falling = -dot(velocity, up) * space_.metres_per_unit;
  const bool at_floor = (lowest - floor_) * space_.metres_per_unit < floor_margin;
  if (!at_floor) {
    // Only the last step counts up here: a body that was stopped on the way down has lost its speed.
    fall_speed_ = falling;
    landed_ = false;
    return std::nullopt;
  }
  fall_speed_ = std::max(fall_speed_, falling);
  // A soft body takes several steps to stop, and is heard as it begins to.
  if (landed_ || fall_speed_ < min_soft_impact_speed || falling > 0.85F * fall_speed_) return std::nullopt;
  landed_ = true;
  return Contact{.a = body,
                 .b = {.material = Material::stone},
                 .point = centre + up * (floor_ - dot(centre, up)),
                 .normal = up,
                 .velocity = up * (-fall_speed_ / space_.metres_per_unit)};
}

}  // namespace knell
