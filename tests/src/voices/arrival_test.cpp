// What the acoustic model finds, as it is heard.

#include <gtest/gtest.h>

#include "hut.hpp"
#include "knell/access.hpp"

namespace knell::test {
namespace {

TEST(Travels, ASoundAndItsCaptionAreAsLateAsTheWayIsLong) {
  for (const bool by_setting : {true, false}) {
    Rig rig{{.air = false}};
    rig.engine.acoustics().set_settings({.physical = !by_setting});
    Access access{rig.engine};
    rig.engine.play(
        mono_sound(Signal(4800, 0.5F), 48000, {.max_distance = 500, .caption = "Shot", .travels = by_setting}),
        {.position = Vec3{0, 0, -171.5F}});
    double captioned = -1;
    const Take take = rig.run(0.7, [&](double time) {
      access.update(1.0 / 60);
      if (captioned < 0 && !(access.captions().empty() && access.marks().empty())) captioned = time;
    });
    EXPECT_NEAR(onset(take.left(), 1e-4), 0.5, 1e-4);
    EXPECT_NEAR(captioned, 0.51, 0.02);
  }
}

TEST(Occlusion, ASoundCanHalveOrDropTheDecibelsThatTheLevelTakes) {
  const auto heard_db = [](float occlusion) {
    HutRig rig{{.air = false}};
    rig.engine.acoustics().set_settings({.paths = false, .reverb = false, .echoes = false});
    rig.engine.play(looping_tone(1000), {.position = Vec3{-6, 0, 0}, .occlusion = occlusion});
    rig.run(0.2);
    return db(rig.run(0.1).level() * 6 / (0.5 / std::numbers::sqrt2));
  };
  const double whole = heard_db(1);
  EXPECT_LT(whole, -15);
  EXPECT_NEAR(heard_db(0.5F), whole / 2, 0.5);
  EXPECT_NEAR(heard_db(0), 0, 0.1);
}

TEST(EarlyReflections, AFarShotSlapsBackFromItsOwnWallAfterItHasEnded) {
  Rig rig{{.air = false}};
  auto level = std::make_shared<MeshGeometry>();
  ASSERT_TRUE(level->add(MeshShape{.boxes = {{{30, -60, -100}, {31, 60, 100}, Material::stone}}}));
  rig.engine.set_geometry(level);
  rig.run(0.5);
  rig.engine.play(mono_sound(white_noise(0.01)), {.position = Vec3{0, 0, -25}});
  const Take take = rig.run(0.4);
  // Its image in the wall is at (60, 0, -25), 65 m away.
  const double late = (65 - 25) / 343.0;
  const Signal left = take.left(), right = take.right();
  const double direct = std::hypot(rms(between(left, 0, 0.01)), rms(between(right, 0, 0.01)));
  const double slap = rms(between(right, late, late + 0.01));
  EXPECT_NEAR(db(slap / direct), db(25 / 65.0), 3);
  EXPECT_LT(rms(between(left, late, late + 0.01)), 0.35 * slap);
  EXPECT_LT(rms(between(right, late - 0.03, late - 0.005)), 0.2 * slap);
}

}  // namespace
}  // namespace knell::test
