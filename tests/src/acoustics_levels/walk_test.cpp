#include <gtest/gtest.h>

#include <cstdio>

#include "corpus_levels.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

class RenderedWalk : public testing::TestWithParam<std::string> {
 protected:
  /// Six seconds at a jog, twice from each of the level's points: to a sound further on, and with one at the next
  /// point.
  template <class Check>
  static void walk(const Sound& sound, Check check) {
    const CorpusLevel level{GetParam()};
    ASSERT_EQ(level.points.size(), 4U);
    Random random{2};
    for (std::size_t i = 0; i < 8; ++i) {
      const std::vector<Vec3> steps = level.wander(level.points[i / 2], 700, 3.0F / 60, random);
      const Vec3 place = (i % 2 == 0 ? steps.back() : level.points[(i / 2 + 1) % 4]) - Vec3{0, 0.3F, 0};
      Rig rig;
      rig.engine.set_geometry(level.geometry);
      rig.engine.play(sound,
                      {.position = place, .loop = true, .fade_in = 0.2F, .min_distance = 2, .max_distance = 500});
      std::size_t step = 0;
      const Take take = rig.run(6, [&](double) { rig.engine.set_listener({.position = steps[step++]}); });
      ASSERT_TRUE(all_finite(take.interleaved));
      check(take);
    }
  }
};

TEST_P(RenderedWalk, HasNoClick) {
  KNELL_SKIP_WITHOUT_CORPUS();
  double worst = 0;
  walk(looping_tone(200, 0.3), [&](const Take& take) {
    for (const Signal& ear : {take.left(), take.right()}) {
      for (double time = 0.3; time < 5.6; time += 0.1) {
        worst = std::max(worst, largest_kink(between(ear, time, time + 0.11)) /
                                    peak(between(take.interleaved, 2 * time - 0.4, 2 * time + 0.6)));
      }
    }
  });
  std::printf("largest kink: %.1f dB below the signal\n", -db(worst));
  // The tone's own curve is 0.0007 of its height.
  EXPECT_LT(worst, 0.005);
}

TEST_P(RenderedWalk, HasNoJumpInLevel) {
  KNELL_SKIP_WITHOUT_CORPUS();
  double worst = 0;
  walk(mono_sound(white_noise(2, 48000, 0.2F)), [&](const Take& take) {
    // Whatever is below the last bit of 16 counts as silence.
    const auto level = [&](double time) {
      return std::max(rms_db(between(take.interleaved, 2 * time, 2 * time + 0.04)), -100.0);
    };
    for (double time = 0.3; time < 5.9; time += 0.02)
      worst = std::max(worst, std::abs(level(time + 0.02) - level(time)));
  });
  std::printf("largest step in 20 ms: %.1f dB\n", worst);
  EXPECT_LT(worst, 4);
}

INSTANTIATE_TEST_SUITE_P(Corpus, RenderedWalk, testing::ValuesIn(corpus_level_files));

}  // namespace
}  // namespace knell::test
