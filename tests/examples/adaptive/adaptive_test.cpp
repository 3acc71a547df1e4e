#include <gtest/gtest.h>

#include "knell/sound_library.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

struct Adaptive : testing::Test, Rig {
  SoundLibrary sounds{KNELL_SOURCE_DIR "/examples/adaptive", {.engine = &engine}};

  /// Half a second of fire, and what follows.
  Signal burst(float metres, float indoors) {
    const Voice gun = engine.play(sounds["gun"], {.position = Vec3{0, 0, -metres}});
    engine.set_parameter(gun, Parameter::indoors, indoors);
    engine.release(gun, {.frame = engine.clock() + 24000});
    return run(2).left();
  }
};

TEST_F(Adaptive, TheGunCracksNearThumpsFarSlapsIndoorsAndHasATail) {
  const Signal near = burst(5, 0), far = burst(100, 0), indoors = burst(5, 1);
  for (int shot = 1; shot < 6; ++shot) {
    const double time = 0.08 * shot;
    EXPECT_NEAR(onset(between(near, time - 0.01, time + 0.01), 0.005), 0.01, 2e-4) << shot;
    EXPECT_GT(rms_db(between(indoors, time + 0.057, time + 0.075)),
              rms_db(between(near, time + 0.057, time + 0.075)) + 20);
  }
  EXPECT_GT(centroid_hz(between(near, 0, 0.48)), 3000);
  EXPECT_LT(centroid_hz(between(far, 0, 0.48)), 300);
  EXPECT_GT(rms_db(between(near, 0.6, 1)), -50);
  EXPECT_LT(centroid_hz(between(indoors, 0.6, 1)), centroid_hz(between(near, 0.6, 1)) / 2);
  EXPECT_EQ(engine.stats().playing, 0);
  EXPECT_EQ(log, std::vector<std::string>{});
}

TEST_F(Adaptive, TheCarFollowsRpmAndLoad) {
  const Voice car = engine.play(sounds["car"]);
  const auto drive = [&](float rpm, float load) {
    engine.set_parameter(car, "rpm", rpm);
    engine.set_parameter(car, "load", load);
    run(0.2);
    return run(1).left();
  };
  for (const float rpm : {1500.0F, 3300.0F, 6000.0F}) EXPECT_NEAR(dominant_hz(drive(rpm, 1)), rpm / 30, 0.5);
  const Signal coasting = drive(3000, 0), pulling = drive(3000, 1);
  EXPECT_NEAR(db(fit_tone(pulling, 100).amplitude / fit_tone(coasting, 100).amplitude), 9, 0.1);
  // Two octaves above its cutoff, a two-pole filter takes 24 dB more.
  EXPECT_NEAR(db(fit_tone(pulling, 2000).amplitude / fit_tone(coasting, 2000).amplitude), 33, 0.5);
}

TEST_F(Adaptive, TheMusicGainsALayerAndChangesOnTheBar) {
  const Voice calm = engine.play(sounds["calm"], {.pan = -1});
  engine.set_parameter("danger", 1, 0, {Boundary::bar, calm, 48000});
  const When third_bar{Boundary::bar, calm, 150000};
  const Voice fight = engine.play(sounds["fight"], {.pan = 1, .when = third_bar});
  engine.stop(calm, 0, third_bar);
  engine.play(sounds["stinger"], {.pan = -1, .when = {Boundary::beat, fight, 220000}});
  const Take take = run(5.5);
  const Signal left = take.left();
  EXPECT_GT(band_energy_db(between(left, 2, 4), 5000, 15000), band_energy_db(between(left, 0, 1.99), 5000, 15000) + 30);
  EXPECT_NEAR(onset(take.right(), 1e-5), 4, 1e-4);
  EXPECT_NEAR(onset(between(left, 4.02, 5.5), 1e-5), 0.78, 1e-4);
}

}  // namespace
}  // namespace knell::test
