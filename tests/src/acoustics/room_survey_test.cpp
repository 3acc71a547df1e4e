#include <gtest/gtest.h>

#include "knell/random.hpp"
#include "levels.hpp"

namespace knell::test {
namespace {

/// A stone room to the west of x = 0 and a padded one to the east, with an open door between them.
Boxes stone_and_padded_rooms() {
  Boxes boxes{{{-6.2F, -0.2F, -3.2F}, {0, 0, 3.2F}}, {{-6.2F, 3, -3.2F}, {0, 3.2F, 3.2F}},
              {{-6.2F, 0, -3.2F}, {0, 3, -3}},       {{-6.2F, 0, 3}, {0, 3, 3.2F}},
              {{-6.2F, 0, -3}, {-6, 3, 3}},          {{-0.1F, 0, -3}, {0, 3, -0.45F}},
              {{-0.1F, 0, 0.45F}, {0, 3, 3}},        {{-0.1F, 2.1F, -0.45F}, {0, 3, 0.45F}}};
  const Boxes west = boxes;
  for (MeshBox& box : boxes) box.material = Material::stone;
  for (const MeshBox& box : west)
    boxes.push_back({{-box.max.x, box.min.y, box.min.z}, {-box.min.x, box.max.y, box.max.z}, Material::padding});
  return boxes;
}

TEST(RoomSurvey, ManyPointsShareTheirOwnRoomsFiguresAndFewRays) {
  AcousticRig rig{solid_level(stone_and_padded_rooms()), {-3, 1.7F, 0}};
  rig.update();
  const auto ring_at = [&](Vec3 point) { return rig.face().propagation(point).room.rt60[3]; };
  const std::uint64_t before = rig.face().rays().total;
  const float stone = ring_at({-3, 1.5F, 1}), padded = ring_at({3, 1.5F, 1});
  rig.update();
  const std::uint64_t for_two = rig.face().rays().total - before;
  ASSERT_GT(stone, 5 * padded);

  Random random;
  for (int count = 0; count < 400; ++count) {
    const Vec3 point{random.uniform(0.4F, 5.7F), random.uniform(0.3F, 2), random.uniform(-2.7F, 2.7F)};
    if (count % 2 == 0)
      EXPECT_NEAR(ring_at({-point.x, point.y, point.z}), stone, 0.25 * stone) << count;
    else
      EXPECT_LT(ring_at(point), stone / 3) << count;
  }
  rig.update();
  EXPECT_LT(rig.face().rays().total - before, 30 * for_two);
}

TEST(RoomSurvey, APointBesideTheDoorsWallKeepsItsOwnRoom) {
  AcousticRig rig{solid_level(stone_and_padded_rooms()), {-3, 1.7F, 0}};
  for (const float z : {-2.7F, -2.0F, -1.3F, 1.3F, 2.0F, 2.7F}) {
    rig.update();
    EXPECT_LT(rig.face().propagation({0.4F, 1.5F, z}).room.rt60[3], 0.3) << z;
  }
}

}  // namespace
}  // namespace knell::test
