#include <gtest/gtest.h>

#include "hut.hpp"

namespace knell::test {
namespace {

Take heard_in_the_open(const PlayOptions& options, Vec3 listener) {
  Rig rig{{.air = false}};
  rig.engine.set_listener({.position = listener});
  rig.engine.play(looping_tone(240), options);
  rig.run(0.05);
  return rig.run(0.05);
}

double gain_of(const Take& take) { return take.level() / (0.5 / std::numbers::sqrt2); }

TEST(Extent, ItsLevelGoesByTheNearestPoint) {
  const std::array<Vec3, 3> river{{{0, 0, 0}, {300, 0, 0}, {300, 0, 300}}};
  EXPECT_NEAR(gain_of(heard_in_the_open({.along = river}, {150, 0, 8})), 1 / 8.0, 1e-3);
  EXPECT_NEAR(gain_of(heard_in_the_open({.along = river}, {304, 0, 200})), 1 / 4.0, 1e-3);
  EXPECT_NEAR(gain_of(heard_in_the_open({.position = Vec3{0, 3, 0}, .along = river}, {-4, 0, 0})), 1 / 5.0, 1e-3);
  const Volume rain{{-200, -5, -200}, {200, 50, 200}};
  EXPECT_NEAR(gain_of(heard_in_the_open({.within = rain}, {170, 0, 30})), 1, 2e-3);
  EXPECT_NEAR(gain_of(heard_in_the_open({.within = rain}, {210, 0, 30})), 0.1, 1e-3);
}

TEST(Extent, ItIsAsWideAsItLooks) {
  // By 1 / distance², every angle that a line covers counts alike, so its mean direction is sin(half) / half long.
  for (const float half_length : {1.0F, 20.0F, 2000.0F}) {
    const std::array<Vec3, 2> line{{{20, 0, -half_length}, {20, 0, half_length}}};
    const double half = std::atan(half_length / 20);
    EXPECT_NEAR(balance(heard_in_the_open({.along = line}, {})), std::sin(half) / half, 0.01) << half_length;
  }
  EXPECT_GT(balance(heard_in_the_open({.within = Volume{{30, -1, -1}, {32, 1, 1}}}, {})), 0.99);
  EXPECT_NEAR(balance(heard_in_the_open({.within = Volume{{10, -90, -90}, {90, 90, 90}}}, {})), 0.55, 0.1);
  EXPECT_NEAR(balance(heard_in_the_open({.within = Volume{{-1, -9, -9}, {90, 9, 9}}}, {})), 0, 0.01);
}

TEST(Extent, ItNeverFlipsAsTheListenerCrossesItOrWalksBetweenItsArms) {
  const std::array<Vec3, 4> bend{{{-4, 0, -60}, {-4, 0, 30}, {4, 0, 30}, {4, 0, -60}}};
  for (const PlayOptions& options :
       {PlayOptions{.along = bend}, PlayOptions{.within = Volume{{-4, -1, -9}, {4, 1, 9}}}}) {
    double last = 0;
    for (int step = -70; step <= 70; ++step) {
      const double now = balance(heard_in_the_open(options, {static_cast<float>(step) / 10, 0, 0}));
      if (step > -70) {
        EXPECT_NEAR(now, last, 0.1) << step;
      }
      last = now;
    }
    EXPECT_LT(last, -0.4);
  }
}

TEST(Extent, ItHasDopplerAsTheListenerNearsItButNotAlongOrWithinIt) {
  const auto heard_hz = [](const PlayOptions& options, Vec3 velocity) {
    Rig rig{{.air = false}};
    rig.engine.set_listener({.velocity = velocity});
    rig.engine.play(looping_tone(1000), options);
    return dominant_hz(rig.run(0.3).left());
  };
  const std::array<Vec3, 2> road{{{20, 0, -20}, {20, 0, 20}}};
  // Its parts lie up to 45 degrees to either side, where the mean cosine is 0.9.
  EXPECT_NEAR(heard_hz({.along = road}, {34.3F, 0, 0}), 1090, 0.5);
  EXPECT_NEAR(heard_hz({.along = road}, {0, 0, 34.3F}), 1000, 0.5);
  EXPECT_NEAR(heard_hz({.velocity = Vec3{34.3F, 0, 0}, .within = Volume{{60, -1, -1}, {62, 1, 1}}}, {}), 1000 / 1.1,
              0.5);
  EXPECT_NEAR(heard_hz({.within = Volume{{-9, -9, -9}, {90, 9, 9}}}, {34.3F, 0, 0}), 1000, 0.5);
}

TEST(Extent, RainAndARiverComeInByTheDoor) {
  const std::array<Vec3, 2> river{{{9, -1, -70}, {9, -1, 70}}};
  for (const PlayOptions& options :
       {PlayOptions{.within = Volume{{-60, -1.7F, -60}, {60, 30, 60}}}, PlayOptions{.along = river}}) {
    for (const bool walks_in : {false, true}) {
      HutRig rig;
      rig.engine.acoustics().set_settings({.reverb = false, .echoes = false});
      const Vec3 outside{7, 0, 0}, inside{0, 0, 2.5F};
      rig.engine.set_listener({.position = walks_in ? outside : inside});
      rig.engine.play(looping_noise(), options);
      for (const auto& [from, to] : {std::pair{outside, Vec3{2, 0, 0}}, {{2, 0, 0}, inside}}) {
        rig.run(1, [&](double time) {
          if (walks_in) rig.engine.set_listener({.position = lerp(from, to, static_cast<float>(time))});
        });
      }
      rig.engine.set_listener({.position = inside});
      rig.run(0.5);
      const Cue cue = rig.engine.cues()[0];
      EXPECT_GT(dot(cue.direction, normalized(Vec3{3, 0, 0} - inside)), 0.95) << walks_in;
      EXPECT_FALSE(cue.muffled);
      // The door is 3.6 m off, and the floor adds up to 3 dB.
      EXPECT_LT(rig.run(0.2).level(), 0.4 * rms(white_noise(1)));
    }
  }
}

TEST(Extent, AVolumeThatFillsARoomIsAllRoundInIt) {
  HutRig rig;
  rig.engine.acoustics().set_settings({.reverb = false, .echoes = false});
  rig.engine.set_listener({.position = {-1, 0, 1}});
  rig.engine.play(looping_noise(), {.within = Volume{{-3, -1.7F, -3}, {3, 1.3F, 3}}});
  const Take take = rig.run(0.5);
  EXPECT_NEAR(db(take.level() / rms(white_noise(1))), 0, 1.5);
  EXPECT_NEAR(balance(take), 0, 0.02);
}

}  // namespace
}  // namespace knell::test
