#include <gtest/gtest.h>

#include "hut.hpp"
#include "knell/access.hpp"

namespace knell::test {
namespace {

enum class Shift : std::uint8_t { none, told, untold };

/// A listener who strolls in the hut hears a loop from outside, and a long ring that the game does not keep track of.
Take through_a_shift(Shift how, bool with_level) {
  HutRig rig;
  if (!with_level) rig.engine.set_geometry(nullptr);
  const Vec3 far{8, 0, -5}, by{1024, -64, 256};
  Vec3 origin{};
  const Voice loop = rig.engine.play(looping_tone(400, 0.3), {.position = far});
  rig.engine.play(mono_sound(sine(900, 4, 48000, 0.05)), {.position = Vec3{-2, 0, 0}});
  const auto place = [&](double time) {
    rig.engine.set_listener({.position = origin + Vec3{0, 0, 0.3F * static_cast<float>(time)}});
    rig.engine.set_position(loop, origin + far);
  };
  rig.run(2, place);
  if (how != Shift::none) origin = by;
  if (how == Shift::told) rig.engine.shift_origin(by);
  if (how == Shift::untold) rig.level->move(rig.piece, {by});
  Take take = rig.run(1.0 / 60, [&](double) { place(2); });
  EXPECT_LT(distance(rig.engine.origin_shift(), origin), 0.01);
  const Take rest = rig.run(0.6, [&](double time) { place(2 + 1.0 / 60 + time); });
  take.interleaved.insert(take.interleaved.end(), rest.interleaved.begin(), rest.interleaved.end());
  return take;
}

TEST(OriginShift, IsSilentWhetherTheGameTellsOfItOrNot) {
  for (const bool with_level : {false, true}) {
    const Take still = through_a_shift(Shift::none, with_level);
    for (const Shift how : {Shift::told, Shift::untold}) {
      const Take shifted = through_a_shift(how, with_level);
      for (const double hz : {400, 900}) {
        for (const double at : {0.0, 0.1, 0.2, 0.3, 0.4}) {
          const auto level = [&](const Take& take) {
            return db(std::hypot(fit_tone(between(take.left(), at, at + 0.1), hz).amplitude,
                                 fit_tone(between(take.right(), at, at + 0.1), hz).amplitude));
          };
          EXPECT_NEAR(level(shifted), level(still), with_level ? 1 : 0.01) << hz << " Hz at " << at;
        }
      }
    }
  }
}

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
