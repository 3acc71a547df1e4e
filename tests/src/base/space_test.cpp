#include "knell/space.hpp"

#include <gtest/gtest.h>

#include "knell/random.hpp"

namespace knell {

TEST(Space, AnyPointComesBackFromTheEnginesSpace) {
  Random random{7};
  for (int trial = 0; trial < 200; ++trial) {
    const Space space{random.chance(0.5F) ? Space::Up::y : Space::Up::z, random.chance(0.5F), random.uniform(0.01F, 2)};
    const Vec3 point{random.uniform(-9, 9), random.uniform(-9, 9), random.uniform(-9, 9)};
    EXPECT_LT(distance(space.to_game(space.to_engine(point)), point), 1e-5F);
  }
}

TEST(Space, OnlyALeftHandedSpaceIsMirrored) {
  for (const auto up : {Space::Up::y, Space::Up::z}) {
    for (const bool left_handed : {false, true}) {
      const Space space{up, left_handed};
      const float volume =
          dot(cross(space.to_engine({1, 0, 0}), space.to_engine({0, 1, 0})), space.to_engine({0, 0, 1}));
      EXPECT_EQ(volume, left_handed ? -1 : 1);
    }
  }
}

}  // namespace knell
