#include <gtest/gtest.h>

#include "click.hpp"
#include "levels.hpp"
#include "support/house.hpp"

namespace knell::test {
namespace {

TEST(Rendered, ASoundBehindAWallIsMuffledFromItsFirstSample) {
  Rig open, walled;
  walled.engine.set_geometry(solid_level({wall_at(2, 0.3F, Material::wood)}));
  walled.engine.acoustics().set_settings({.reverb = false, .echoes = false});
  const Signal clear = click_in(open, {}, {4, 0, 0}, 0.1).right(), dull = click_in(walled, {}, {4, 0, 0}, 0.1).right();
  const auto loss = [&](double low, double high) {
    return band_energy_db(dull, low, high) - band_energy_db(clear, low, high);
  };
  EXPECT_NEAR(loss(50, 300), db(0.35), 0.5);
  EXPECT_NEAR(loss(2400, 2700), db(0.35) - 3, 1.5);
  EXPECT_LT(loss(8000, 12000), db(0.35) - 9);
}

TEST(Rendered, NoReverbBlastsWhileDoorsSlamAndEveryoneMovesOrJumps) {
  const Signal noise = white_noise(0.5);
  const Sound sound = mono_sound(noise, 48000, {.loop = true});
  constexpr float volume = 1e-3F;  // Far under the limiter.
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const House house{seed};
    Random random{seed};
    const auto level = house.geometry();
    const Placement stowed{.position = {0, -50, 0}};
    const Vec3 overlap{0.02F, 0.02F, 0.02F};
    std::vector<PieceId> doors;
    for (const House::Door& door : house.doors())
      doors.push_back(*level->add(MeshShape{.boxes = {{door.gap.min - overlap, door.gap.max + overlap}}}, stowed));
    const std::vector<Vec3> steps = house.walk(600, 0.1F, random);
    Rig rig{{.seed = seed}};
    rig.engine.set_geometry(level);
    const auto play = [&] {
      return rig.engine.play(sound, {.position = house.random_point(random), .volume = volume});
    };
    std::array voices{play(), play(), play()};
    std::size_t frame = 0;
    const Take take = rig.run(10, [&](double) {
      rig.engine.set_listener({.position = frame % 150 > 120 ? Vec3{60, 1.7F, 0} : steps[frame]});
      ++frame;
      const PieceId door = doors[random.below(static_cast<std::uint32_t>(doors.size()))];
      if (random.chance(0.05F)) level->move(door, random.chance(0.5F) ? house.placement() : stowed);
      if (!random.chance(0.02F)) return;
      Voice& voice = voices[random.below(3)];
      rig.engine.stop(voice);
      voice = play();
    });
    // All three at 1 m in a stone room would be 8 dB over one of them, which is 5 dB in each ear.
    for (std::size_t at = 0; at < take.interleaved.size(); at += 4800)
      ASSERT_LT(rms_db(std::span{take.interleaved}.subspan(at, 4800)) - db(volume * rms(noise)), 6)
          << seed << ' ' << at;
  }
}

TEST(Rendered, AHiddenSoundIsHeardFromItsDoorsSide) {
  Rig rig;
  rig.engine.set_geometry(solid_level(two_rooms()));
  rig.engine.acoustics().set_settings({.reverb = false, .echoes = false});
  // Facing the sound through the wall, the door is on the right.
  rig.engine.set_listener({.position = {-2, 1.5F, -1}, .forward = Vec3{1, 0, 0}});
  rig.engine.play(looping_tone(300), {.position = Vec3{3, 1.5F, -1}});
  const Take take = rig.run(0.3);
  EXPECT_GT(rms_db(take.right()) - rms_db(take.left()), 6);
}

TEST(Rendered, AWallsEchoComesOnTimeFromItsSide) {
  Rig rig;
  rig.engine.set_geometry(solid_level({wall_at(10, 1)}));
  const Take take = click_in(rig, {}, {0, 0, -1}, 0.3);
  const Signal right = take.right(), left = take.left();
  const double start = onset(right, 0.01);
  EXPECT_NEAR(onset(between(right, start + 0.01, 1), 0.003) + 0.01, (std::hypot(20, 1) - 1) / 343, 0.0003);
  EXPECT_GT(rms_db(between(right, start + 0.01, 1)) - rms_db(between(left, start + 0.01, 1)), 10);
}

TEST(Rendered, AFieldHasNoTail) {
  Rig rig;
  rig.engine.set_geometry(solid_level({ground()}));
  EXPECT_LT(peak(between(click_in(rig, {0, 1.7F, 0}, {0, 1, -3}, 0.5).left(), 0.05, 1)), 1e-6);
}

TEST(Rendered, AHallRingsThroughItsDoorIntoAPaddedRoom) {
  Rig rig;
  rig.engine.set_geometry(solid_level(booth_and_hall()));
  const Take take = click_in(rig, {-3, 1.7F, 1}, {6, 1.5F, -3}, 4);
  const Signal right = take.right(), left = take.left();
  EXPECT_GT(decay_time(octave_band(between(right, 0.3, 4), 2000)), 3);
  EXPECT_GT(rms_db(between(right, 1, 2)) - rms_db(between(left, 1, 2)), 6);
}

}  // namespace
}  // namespace knell::test
