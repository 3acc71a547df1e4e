#include <gtest/gtest.h>

#include "stage.hpp"

namespace knell::test {
namespace {

Signal earcon_samples(Earcon earcon) { return earcon_sound(earcon).samples()->interleaved; }

// Octaves from the first third's strongest tone to the last third's.
double earcon_contour(SignalView sound) {
  return std::log2(dominant_hz(sound.last(sound.size() / 3)) / dominant_hz(sound.first(sound.size() / 3)));
}

TEST(Earcons, EachDiffersFromEveryOtherInPitchLengthOrContour) {
  for (std::size_t i = 0; i < earcon_count; ++i) {
    const Signal a = earcon_samples(static_cast<Earcon>(i));
    EXPECT_GT(peak(a), 0.05);
    EXPECT_LT(peak(a), 0.5);
    EXPECT_LT(std::abs(a.front()) + std::abs(a.back()), 1e-4);
    for (std::size_t j = 0; j < i; ++j) {
      const Signal b = earcon_samples(static_cast<Earcon>(j));
      const double apart = std::max({std::abs(std::log2(dominant_hz(a) / dominant_hz(b))),
                                     std::abs(std::log2(static_cast<double>(a.size()) / static_cast<double>(b.size()))),
                                     std::abs(earcon_contour(a) - earcon_contour(b))});
      EXPECT_GT(apart, 0.33) << i << " and " << j;
    }
  }
  EXPECT_GT(earcon_contour(earcon_samples(Earcon::toggle_on)), 0.5);
  EXPECT_LT(earcon_contour(earcon_samples(Earcon::toggle_off)), -0.5);
}

TEST(Earcons, ASlidersPitchFollowsItsValueAndDraggingDoesNotPileUp) {
  Stage stage;
  for (const float value : {0.0F, 0.25F, 0.5F, 1.0F}) {
    stage.access.earcons().play(Earcon::slider, value);
    EXPECT_NEAR(dominant_hz(channel(stage.run(0.3), 0)), 330 * std::exp2(2 * value), 8);
  }
  for (int i = 0; i < 50; ++i) stage.access.earcons().play(Earcon::slider);
  EXPECT_LT(peak(stage.run(0.2)), 0.3);
  EXPECT_TRUE(stage.lines().empty());
}

TEST(Ping, SweepsClockwiseHigherForNearerWallsAndAiryForNone) {
  Stage stage;
  stage.build(
      {.boxes = {{{-1, -9, -2.2F}, {1, 9, -2}}, {{0.5F, -9, -0.2F}, {1, 9, 0.2F}}, {{-9, -9, -1}, {-8, 9, 1}}}});
  stage.run(0.1);
  const std::vector<Ping> pings = ping(stage.engine, {.directions = 4});
  const Signal mix = stage.run(1);
  const Signal left = channel(mix, 0), right = channel(mix, 1);
  const auto slot = [](const Signal& side, int i) { return between(side, 0.05 + 0.2 * i, 0.24 + 0.2 * i); };
  EXPECT_NEAR(pings.at(0).distance.value(), 2, 1e-3);
  EXPECT_FALSE(pings.at(2).distance);
  EXPECT_NEAR(dominant_hz(slot(left, 0)), 880, 5);
  EXPECT_NEAR(dominant_hz(slot(right, 1)), 1760, 5);
  EXPECT_NEAR(dominant_hz(slot(left, 3)), 440, 5);
  EXPECT_NEAR(rms_db(slot(left, 0)), rms_db(slot(right, 0)), 0.1);
  EXPECT_GT(rms_db(slot(right, 1)), rms_db(slot(left, 1)) + 6);
  EXPECT_GT(rms_db(slot(left, 3)), rms_db(slot(right, 3)) + 6);
  EXPECT_GT(rms_db(slot(left, 2)), -42);
  EXPECT_LT(fit_tone(slot(left, 2), dominant_hz(slot(left, 2))).sinad_db, -10);
}

TEST(Describe, PutsTheFactsIntoSentences) {
  const Surroundings facts{.place = Place::hall,
                           .material = "stone",
                           .openings = {{-40, 6.2F}},
                           .sounds = {{"Footsteps", true, 175, 0, 3, true}, {"Footsteps", true, -170, 0, 4, true}}};
  EXPECT_EQ(describe(facts), "A large stone hall. A door ahead to the left, 6 metres. Footsteps behind you, muffled.");
  EXPECT_EQ(
      describe(
          {.place = Place::small_room, .material = "wood", .openings = {{90, 0.3F, false}}, .sounds = {{"Music"}}}),
      "A small wooden room. An opening to your right, 1 metre. Music.");
}

TEST(Describe, TellsOfARealHallItsDoorAndASoundBehindItsWall) {
  Stage stage;
  stage.build(room_with_door({10, 5, 14}, -4));
  stage.engine.set_listener({.position = {0, 0, -9.5F}});
  stage.engine.play(hiss(1), {.position = Vec3{0, 0, -4}, .loop = true, .caption = "A fountain"});
  stage.run(1);
  EXPECT_EQ(stage.access.describe(), "A large stone hall. A door ahead to the left, 6 metres. A fountain behind you.");
  EXPECT_GT(stage.access.surroundings().reverb_seconds, 2);
}

TEST(Describe, TellsAFieldFromASmallRoom) {
  Stage stage;
  stage.build(room_with_door({2, 1.3F, 2}, 0, Material::padding));
  stage.run(0.5);
  EXPECT_EQ(stage.access.describe(), "A small padded room. A door ahead, 2 metres.");
  stage.engine.play(hiss(0.1), {.position = Vec3{1, 0, 0}, .caption = "Left behind"});
  stage.run(0.3);
  stage.engine.set_listener({.position = {30, 0, 30}});
  stage.run(1);
  EXPECT_EQ(stage.access.describe(), "Open air.");
}

}  // namespace
}  // namespace knell::test
