#include <gtest/gtest.h>

#include <cstdio>

#include "src/acoustics/levels.hpp"
#include "visibility_graph.hpp"

namespace knell::test {
namespace {

struct HouseCase {
  int houses = 30;
  int sounds = 10;
  int storeys = 1;
  int budget = 1024;
  float speed = 0;            ///< The listener's, in metres a second.
  float seconds = 1.5F;       ///< Until the first judging. A walk is judged three more times.
  std::size_t judged = 4096;  ///< The most audible so many.
  bool is_live = true;        ///< Settling is spread over many updates.
  bool starts_cold = false;   ///< The house appears after the first update, so settling is no help.
};

struct Score {
  int hidden = 0, right = 0, no_way = 0, too_long = 0;

  void judge(AcousticRig& rig, VisibilityGraph& truth, std::size_t judged) {
    truth.set_listener(rig.listener.position);
    std::vector<AcousticSource> sources = rig.sources;
    std::ranges::sort(sources, std::greater{}, &AcousticSource::audibility);
    sources.resize(std::min(judged, sources.size()));
    for (const AcousticSource& source : sources) {
      const auto expected = truth.way_to(source.position);
      if (!expected) continue;
      ++hidden;
      const std::optional<Path> path = rig.path_of(source.index);
      const bool is_short = path && std::abs(path->length / expected->length - 1) <= 0.1F;
      no_way += path ? 0 : 1;
      too_long += path && !is_short ? 1 : 0;
      right += is_short && degrees_between(path->direction, expected->direction) <= 20 ? 1 : 0;
    }
  }
};

void run_house(const HouseCase& test, std::uint64_t seed, Score& score) {
  const House house{seed, test.storeys};
  VisibilityGraph truth{house, test.storeys};
  Random random{seed};
  const std::vector<Vec3> walk = house.walk(test.speed > 0 ? 400 : 1, test.speed * AcousticRig::frame, random);
  const auto level = test.starts_cold ? std::make_shared<MeshGeometry>() : house.geometry();
  AcousticRig rig{level, walk[0], {}, seed};
  rig.face().set_settings({.ray_budget = test.budget});
  rig.model.set_unhurried(!test.is_live);
  if (test.starts_cold) {
    rig.update();
    level->add(*MeshPiece::build({.boxes = house.boxes()}), house.placement());
  }
  const Vec3 lift{0, static_cast<float>(test.storeys - 1) * (House::height + House::wall), 0};
  for (int i = 0; i < test.sounds; ++i) rig.add(house.random_point(random) + lift);
  std::size_t step = 0;
  for (int round = 0; round < (test.speed > 0 ? 4 : 1); ++round) {
    for (long i = std::max(std::lround(test.seconds / AcousticRig::frame), 1L); i > 0; --i) {
      rig.listener.position = walk[std::min(step++, walk.size() - 1)];
      rig.update();
      const bool has_settled = step > (test.is_live ? 60U : 1U);
      ASSERT_TRUE(!has_settled || rig.face().rays().last_update <= test.budget) << step;
    }
    score.judge(rig, truth, test.judged);
  }
}

/// The share of hidden sounds whose way is within 10 % of the true length and 20° of the true direction.
double share_right(const HouseCase& test) {
  Score score;
  for (int house = 1; house <= test.houses; ++house) run_house(test, static_cast<std::uint64_t>(house), score);
  const double share = static_cast<double>(score.right) / score.hidden;
  std::printf("%.1f %% right of %d hidden sounds; %d with no way, %d too long\n", 100 * share, score.hidden,
              score.no_way, score.too_long);
  return share;
}

TEST(Houses, StandingStill) { EXPECT_GE(share_right({.houses = 60}), 0.98); }
TEST(Houses, HalfASecondAfterTheStart) { EXPECT_GE(share_right({.seconds = 0.5F}), 0.96); }
TEST(Houses, InTheFirstUpdateOfARecording) { EXPECT_GE(share_right({.seconds = 0, .is_live = false}), 0.95); }
TEST(Houses, WithoutSettling) { EXPECT_GE(share_right({.is_live = false, .starts_cold = true}), 0.95); }
TEST(Houses, StandingStillWith256Sounds) { EXPECT_GE(share_right({.sounds = 256}), 0.975); }
TEST(Houses, Walking) { EXPECT_GE(share_right({.speed = 1.4F}), 0.95); }
TEST(Houses, WalkingWith256Sounds) { EXPECT_GE(share_right({.sounds = 256, .speed = 1.4F}), 0.95); }
TEST(Houses, TwoStoreys) { EXPECT_GE(share_right({.storeys = 2}), 0.95); }

TEST(Houses, At160RaysTheMostAudibleStillFindTheirWay) {
  EXPECT_GE(share_right({.sounds = 256, .budget = 160, .speed = 1.4F, .judged = 32}), 0.97);
  EXPECT_GE(share_right({.sounds = 32, .budget = 160, .seconds = 4, .is_live = false, .starts_cold = true}), 0.97);
}

}  // namespace
}  // namespace knell::test
