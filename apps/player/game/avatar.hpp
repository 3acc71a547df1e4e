#pragma once

#include <array>

#include "knell/footsteps.hpp"
#include "knell/geometry.hpp"
#include "knell/listener.hpp"

namespace knell::player {

/// What the player asks of their body in one frame.
struct Intent {
  float ahead = 0, right = 0;  ///< -1 to 1.
  float turn = 0, tilt = 0;    ///< Degrees, clockwise and upward.
  bool sprint = false, jump = false;
};

/// The player's body: it walks, climbs steps, slides along walls, jumps and falls, by casting rays.
class Avatar {
 public:
  /// Stands with its ears at `eyes`. Where there is no ground below, it walks on thin air at that height.
  void place(Vec3 eyes, Vec3 forward, const Geometry* geometry);
  void step(float seconds, const Intent& intent, const Geometry* geometry);

  Listener listener() const;
  /// Where the walk's animation has the left ankle and the right, for a `Character` with these `legs`.
  std::array<Vec3, 2> ankles(const Geometry* geometry) const;
  static constexpr Legs legs{.ankles = {0, 1}, .length = 0.9F};

 private:
  Vec3 forward() const;
  void walk(float seconds, const Intent& intent, const Geometry* geometry);
  void slide(Vec3 move, const Geometry& geometry);
  void fall(float seconds, const Geometry* geometry);

  Vec3 feet_{}, home_{}, velocity_{};
  float yaw_ = 0, pitch_ = 0;  ///< Degrees, clockwise from -Z and upward.
  float height_ = 0;           ///< From the feet to the eyes.
  float eye_lag_ = 0;          ///< How far the eyes still have to rise after a step up.
  float gait_ = 0;             ///< The phase of the walk, in steps: 0 to 2.
  bool grounded_ = true, on_thin_air_ = false;
};

}  // namespace knell::player
