#include <gtest/gtest.h>

#include "hut.hpp"
#include "knell/access.hpp"

namespace knell::test {
namespace {

TEST(OriginShift, ATeleportIsNotOneEvenWithSoundsThatThePlayerCarries) {
  for (const bool with_level : {false, true}) {
    HutRig rig;
    if (!with_level) rig.engine.set_geometry(nullptr);
    const Voice torch = rig.engine.play(looping_tone(400, 0.01), {.position = Vec3{0.4F, 0, 0}});
    rig.engine.play(mono_sound(sine(900, 4)), {.position = Vec3{-2, 0, 0}});
    rig.run(0.3);
    rig.engine.set_listener({.position = {500, 0, 0}});
    rig.engine.set_position(torch, {500.4F, 0, 0});
    rig.run(1.0 / 60);
    EXPECT_EQ(rig.engine.origin_shift(), Vec3{});
    ASSERT_EQ(rig.engine.cues().size(), 1U);
    EXPECT_EQ(rig.engine.cues()[0].voice, torch);
  }
}

TEST(OriginShift, TheMarkOfASoundThatHasEndedStaysWhereItWas) {
  Rig rig{{.space = {Space::Up::z, true, 0.01F}}};
  Access access{rig.engine};
  const auto frame = [&] {
    rig.run(1.0 / 60);
    access.update(1.0 / 60);
  };
  rig.engine.play(mono_sound(white_noise(0.02)), {.position = Vec3{300, 100, 0}});
  for (int i = 0; i < 6; ++i) frame();
  const float bearing = access.marks().at(0).bearing;
  rig.engine.shift_origin({-90000, 5000, 0});
  frame();
  EXPECT_EQ(rig.engine.listener().position, (Vec3{-90000, 5000, 0}));
  EXPECT_NEAR(access.marks().at(0).bearing, bearing, 0.1);
}

}  // namespace
}  // namespace knell::test
