#include "sound/struck/bank.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "struck_measures.hpp"

namespace knell::test {
namespace {

/// Every different sound that hits of all strengths bring out.
std::vector<Sound> impacts_met(struck::Bank& bank, Material material) {
  std::vector<Sound> met;
  for (int hit = 0; hit < 1000; ++hit) {
    bank.end_update();
    const Sound sound = bank.impact(built_in_table, material, static_cast<float>(hit % 100) / 99, 1).sound;
    if (std::ranges::find(met, sound) == met.end()) met.push_back(sound);
  }
  return met;
}

TEST(Bank, TheEightBasicMaterialsTakeAtMostFourMegabytes) {
  struck::Bank bank(1);
  std::size_t bytes = 0;
  for (int id = 0; id < 8; ++id) {
    const std::vector<Sound> sounds = impacts_met(bank, static_cast<Material>(id));
    EXPECT_EQ(sounds.size(), 16U);
    for (const Sound& sound : sounds) bytes += static_cast<std::size_t>(sound.format()->frames) * sizeof(float);
  }
  RecordProperty("bytes", static_cast<int>(bytes));
  EXPECT_LT(bytes, 4'000'000U);
}

TEST(Bank, NeverGivesTheSameSoundTwiceRunning) {
  struck::Bank bank(1);
  Sound last;
  for (int hit = 0; hit < 100; ++hit) {
    bank.end_update();
    const Sound sound = bank.impact(built_in_table, Material::wood, 0.5F, 1).sound;
    EXPECT_NE(sound, last);
    last = sound;
  }
}

TEST(Bank, LevelFollowsGainAcrossTheCachedStrengths) {
  struck::Bank bank(1);
  const auto level_db = [&](Material material, float gain) {
    double sum = 0;
    for (int hit = 0; hit < 8; ++hit) {
      bank.end_update();
      const struck::Take take = bank.impact(built_in_table, material, gain, 1);
      const Samples samples = *take.sound.samples();
      sum += energy_db(samples.interleaved) + db(take.volume) - db(samples.rate) / 2;
    }
    return sum / 8;
  };
  for (const Material material : built_in_ids()) {
    for (const float gain : {0.05F, 0.1F, 0.2F, 0.4F}) {
      EXPECT_NEAR(level_db(material, 2.5F * gain) - level_db(material, gain), 8, 4) << built_in_table[material].name;
    }
  }
}

TEST(Bank, AnUpdateMakesOnlySoManyFramesAndThenUsesWhatItHas) {
  struck::Bank bank(1);
  std::vector<Sound> met;
  std::int64_t frames = 0, longest = 0;
  for (int hit = 0; hit < 200; ++hit) {
    const float gain = 1 - static_cast<float>(hit) / 200;
    const Sound sound = bank.impact(built_in_table, hit % 2 == 0 ? Material::metal : Material::glass, gain, 1).sound;
    ASSERT_TRUE(sound);
    if (std::ranges::find(met, sound) != met.end()) continue;
    met.push_back(sound);
    frames += sound.format()->frames;
    longest = std::max(longest, sound.format()->frames);
  }
  EXPECT_LT(frames, struck::Bank::spare_frames_per_update + 2 * longest);
  EXPECT_FALSE(bank.texture(built_in_table, Material::wood, Rubbing::roll));
  bank.end_update();
  EXPECT_TRUE(bank.texture(built_in_table, Material::wood, Rubbing::roll));
  EXPECT_FALSE(bank.texture(built_in_table, Material::stone, Rubbing::roll));
}

TEST(Bank, OneUpdateHasRoomForTheHardestHitsOfTheThreeLongestMaterials) {
  const auto frames_of = [](Material material) {
    return struck::Bank(1).impact(built_in_table, material, 1, 1).sound.format()->frames;
  };
  std::vector<Material> longest = built_in_ids();
  std::ranges::sort(longest, std::greater{}, frames_of);
  struck::Bank bank(1);
  for (const Material material : std::span(longest).first(3)) {
    EXPECT_TRUE(bank.impact(built_in_table, material, 1, 1).sound) << frames_of(material);
  }
}

TEST(Bank, AHardHitIsNotASoftOneTurnedUpJustBecauseAnotherMaterialWasMade) {
  struck::Bank bank(1);
  const Sound soft = bank.impact(built_in_table, Material::glass, 0.02F, 1).sound;
  bank.end_update();
  ASSERT_GT(bank.impact(built_in_table, Material::metal, 1, 1).sound.format()->frames,
            struck::Bank::spare_frames_per_update);
  EXPECT_NE(bank.impact(built_in_table, Material::glass, 1, 1).sound, soft);
}

TEST(Bank, APreloadedMaterialNeverWaits) {
  struck::Bank bank(1);
  bank.preload(built_in_table, Material::wood);
  EXPECT_TRUE(bank.texture(built_in_table, Material::metal, Rubbing::roll));
  EXPECT_TRUE(bank.texture(built_in_table, Material::wood, Rubbing::slide));
  EXPECT_NE(bank.impact(built_in_table, Material::wood, 1, 1).sound,
            bank.impact(built_in_table, Material::wood, 1, 1).sound);
}

TEST(Bank, ForgettingAMaterialBringsInItsChanges) {
  MaterialTable table;
  struck::Bank bank(1);
  const double before = bank.impact(table, Material::wood, 1, 1).sound.format()->seconds();
  MaterialDesc wood = table[Material::wood];
  wood.timbre.ring *= 5;
  bank.forget(table.set(wood));
  EXPECT_NEAR(bank.impact(table, Material::wood, 1, 1).sound.format()->seconds() / before, 5, 0.1);
}

}  // namespace
}  // namespace knell::test
