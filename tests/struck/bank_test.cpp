#include "sound/struck/bank.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "struck_measures.hpp"

namespace knell::test {
namespace {

/// Every different sound that hits of all strengths bring out.
std::vector<Sound> impacts_met(struck::Bank& bank, Material material) {
  std::vector<Sound> met;
  for (int hit = 0; hit < 1000; ++hit) {
    const Sound& sound = bank.impact(built_in_table, material, static_cast<float>(hit % 100) / 99, 1).sound;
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
