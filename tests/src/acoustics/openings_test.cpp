// How much reverberation a door passes, which must not hang on where the level's cells happened to fall.

#include "acoustics/openings.hpp"

#include <gtest/gtest.h>

#include "levels.hpp"
#include "traced_levels.hpp"

namespace knell::test {
namespace {

TEST(Openings, FillTheirSolidAngle) {
  const acoustics::Opening face{{0, 0, 1}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, 2, 2};
  EXPECT_NEAR(face.share_from({}), 1.0 / 6, 1e-6) << "one face of a cube";
  EXPECT_NEAR(face.share_from({0.3F, -0.5F, 1}), 0.5, 1e-6);
  EXPECT_NEAR(face.share_from({3, 0, 1}), 0, 1e-6);
  EXPECT_NEAR(face.share_from({0, 0, -99}), 4 / (4 * std::numbers::pi * 100 * 100), 1e-8);
}

TEST(Openings, ADoorPassesWhatAConvergedTracerFindsWhateverTheSeed) {
  const auto level = solid_level(two_rooms());
  const Vec3 ears{-4, 1.7F, -2};
  // From the far corner to just before the door, where a fifth of the sound goes straight through.
  const std::array places{Vec3{5, 1.2F, -3}, Vec3{3, 1.2F, 0}, Vec3{1.5F, 1.2F, 2}, Vec3{0.75F, 1.2F, 2}};
  const std::vector<double> truth = traced_energies(*level, ears, places);
  EXPECT_GT(10 * std::log10(truth.back() / truth.front()), 1.5);
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    AcousticRig rig{level, ears, {}, seed};
    rig.face().set_settings({.physical = true});
    for (const Vec3 place : places) rig.add(place);
    rig.run(0.3F);
    for (std::size_t i = 0; i < places.size(); ++i)
      EXPECT_NEAR(rig.total_db(i), 10 * std::log10(truth[i]), 0.8) << seed << ' ' << i;
  }
}

TEST(Openings, AreForgottenWhenADoorShuts) {
  const auto geometry = solid_level(two_rooms());
  const acoustics::Surfaces surfaces{MaterialTable{}};
  const auto level = std::make_unique<acoustics::Level>(geometry.get(), surfaces, Space{}, 1);
  const auto area_at = [&](double now) {
    level->begin_update(now, {});
    level->cells.place({-3, 1.5F, 0});
    level->learn();
    float area = 0;
    for (const acoustics::Opening& opening : level->openings.slots()) area += opening.area();
    return area;
  };
  level->cells.set_interests(std::array{Vec3{}});
  EXPECT_NEAR(area_at(0), 0.9 * 2.1, 0.02) << "once, for both faces of the wall";
  ASSERT_TRUE(geometry->add(MeshShape{.boxes = {{{-0.05F, 0, 1.5F}, {0.25F, 2.2F, 2.5F}}}}));
  EXPECT_EQ(area_at(1), 0);
}

}  // namespace
}  // namespace knell::test
