#include <gtest/gtest.h>

#include "corpus_levels.hpp"
#include "src/acoustics/traced_levels.hpp"

namespace knell::test {
namespace {

TEST(RealLevels, ALiveGameMatchesAConvergedTracerAfterAThirdOfASecond) {
  KNELL_SKIP_WITHOUT_CORPUS();
  std::vector<double> errors;
  for (const std::string& file : corpus_level_files) {
    const CorpusLevel level{file};
    Random random{1};
    for (std::size_t place = 0; place < 3; ++place) {
      const Vec3 listener = level.points[place * level.points.size() / 3];
      std::vector<Vec3> sources;
      for (std::size_t i = 0; i < 60; ++i) {
        const Vec3 source =
            level.wander(level.points[i % level.points.size()], 10 + random.below(40), 0.3F, random).back();
        // The tracer's ball must be in the air.
        const auto is_clear = [&](Vec3 axis) {
          return std::min(level.free_distance(source, axis), level.free_distance(source, -axis)) > 0.5F;
        };
        if (sources.size() < 24 && is_clear({1, 0, 0}) && is_clear({0, 1, 0}) && is_clear({0, 0, 1}) &&
            distance(source, listener) > 1)
          sources.push_back(source);
      }
      add_level_errors(level.geometry, listener, sources, 0.3F, errors, 3);
    }
  }
  expect_levels_within(errors, 1, 3.2);
}

TEST(RealLevels, TheFirstShotFromAHiddenPlaceIsAsLoudAsTheNext) {
  KNELL_SKIP_WITHOUT_CORPUS();
  const CorpusLevel level{"dungeon.obj"};
  AcousticRig rig{level.geometry, {22.3F, 11.6F, -47}};
  rig.model.set_unhurried(false);
  rig.run(5);
  rig.sources[rig.add({33.5F, 11.6F, 1.1F})].curve = {5, 300};
  rig.update();
  const float first = rig.total_db(0);
  EXPECT_TRUE(rig.path_of(0));
  rig.run(2);
  EXPECT_NEAR(first, rig.total_db(0), 2);
}

}  // namespace
}  // namespace knell::test
