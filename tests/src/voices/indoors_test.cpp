#include <gtest/gtest.h>

#include "hut.hpp"

namespace knell::test {
namespace {

/// What the engine supplies to a sound near the listener, and to one with no place.
void expect_indoors(MeshShape shape, float expected) {
  Rig rig;
  const auto level = std::make_shared<MeshGeometry>();
  ASSERT_TRUE(level->add(std::move(shape)));
  rig.engine.set_geometry(level);
  const Sound sound =
      mono_sound(white_noise(0.5), 48000, {.loop = true, .curves = {.volume_db = {{Parameter::indoors, {{0, 0}}}}}});
  const Voice placed = rig.engine.play(sound, {.position = Vec3{-1, 0, -1}}), flat = rig.engine.play(sound);
  rig.run(1);
  EXPECT_NEAR(rig.engine.parameter(placed, Parameter::indoors), expected, 0.1);
  EXPECT_NEAR(rig.engine.parameter(flat, Parameter::indoors), expected, 0.1);
}

TEST(Indoors, IsOneUnderARoof) { expect_indoors(hut(), 1); }

TEST(Indoors, IsZeroInAStreetWhoseWallsHideMostOfTheSky) {
  expect_indoors({.boxes = {{{-80, -2, -80}, {80, -1.7F, 80}, Material::stone},
                            {{-10, -1.7F, -80}, {-4, 14, 80}, Material::stone},
                            {{4, -1.7F, -80}, {10, 14, 80}, Material::stone}}},
                 0);
}

}  // namespace
}  // namespace knell::test
