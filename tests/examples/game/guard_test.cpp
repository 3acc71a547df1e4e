#include "guard.hpp"

#include <gtest/gtest.h>

#include "knell/bullet.hpp"
#include "knell/engine.hpp"
#include "yard.hpp"

namespace knell::test {
namespace {

TEST(Guard, ComesRoundThroughTheDoorToLookAndGoesBack) {
  for (const float x : {-3.0F, 0.0F, 4.5F}) {
    Yard yard;
    Engine engine;
    const BulletAudio physics{engine, yard.world()};
    Guard guard{engine.acoustics()};
    const Vec3 post = guard.ears(), noise{x, 1, 0};
    guard.hear({noise});

    int crossings = 0;
    float nearest = 100;
    for (int frame = 0; frame < 20 * 15; ++frame) {
      const Vec3 was = guard.ears();
      guard.advance(1.0F / 15);
      const Vec3 at = guard.ears();
      nearest = std::min(nearest, distance(at, noise));
      crossings += (was.z < Yard::wall_z) != (at.z < Yard::wall_z) ? 1 : 0;
      const bool is_in_wall =
          std::abs(at.z - Yard::wall_z) < 0.15F && (at.x < Yard::door_left || at.x > Yard::door_right);
      ASSERT_FALSE(is_in_wall) << "at x = " << at.x << ", for a noise at " << x;
    }
    EXPECT_EQ(crossings, 2) << x;
    EXPECT_LT(nearest, 1.8) << x;
    EXPECT_LT(distance(guard.ears(), post), 0.7) << x;
  }
}

}  // namespace
}  // namespace knell::test
