// How loud things are: the first arrival against diffraction theory, and all of it against a converged ray tracer.

#include <gtest/gtest.h>

#include <cstdio>

#include "levels.hpp"

#include "support/house.hpp"
#include "traced_levels.hpp"

namespace knell::test {
namespace {

/// Maekawa's chart, as usually fitted.
double barrier_db(double detour, double hertz) { return -10 * std::log10(3 + 20 * 2 * detour * hertz / 343); }

TEST(FirstArrival, BehindARidgeItIsDiffractedByFrequency) {
  for (const Host host : all_hosts) {
    AcousticRig rig{level_on(host, {{{0, -50, -300}, {0.1F, 8, 300}}}), {-20, 1.5F, 0}};
    rig.face().set_settings({.physical = true});
    rig.add({20.1F, 1.5F, 3});
    rig.update();
    const double length = std::hypot(2 * std::hypot(20, 6.5) + 0.1, 3), detour = length - rig.straight(rig.sources[0]);
    EXPECT_NEAR(rig.arrivals[0].distance, length, 0.02);
    // A rigid barrier passes a little more than the chart.
    for (std::size_t band = 0; band < 6; ++band)
      EXPECT_NEAR(rig.first_db(0, band) + 20 * std::log10(length), barrier_db(detour, band_centres_hz[band]) + 1.5, 1.5)
          << band;
  }
}

Boxes rooms_with_slit(float width) {
  return shell({-5, 0, -4}, {5, 3, 4}) + Boxes{{{0, 0, -4}, {0.2F, 3, -width / 2}},
                                               {{0, 0, width / 2}, {0.2F, 3, 4}},
                                               {{0, 2.1F, -width / 2}, {0.2F, 3, width / 2}}};
}

TEST(FirstArrival, ASlitPassesLessThanAnArch) {
  const auto heard_through = [](float width) {
    AcousticRig rig{solid_level(rooms_with_slit(width)), {-2.5F, 1.6F, 0}};
    rig.face().set_settings({.physical = true});
    rig.add({2.7F, 1.4F, 0});
    rig.update();
    return rig.first_db(0, 2);
  };
  // At 500 Hz the first Fresnel zone is 0.95 m wide, and energy goes with the square of the share that is open.
  EXPECT_NEAR(heard_through(0.1F) - heard_through(2), -16, 2.5);
  EXPECT_NEAR(heard_through(0.9F) - heard_through(2), -1, 1.5);
}

TEST(FirstArrival, TheFrameOfAHoleInAThickWallIsNoMirror) {
  for (const float turn : {0.0F, 0.7F}) {
    const Placement placement = Placement::turned({0, 1, 0}, turn);
    const Boxes wall{{{-99, -99, 0}, {-1, 99, 0.5F}},
                     {{1, -99, 0}, {99, 99, 0.5F}},
                     {{-1, 1, 0}, {1, 99, 0.5F}},
                     {{-1, -99, 0}, {1, -1, 0.5F}}};
    const auto level = std::make_shared<MeshGeometry>();
    ASSERT_TRUE(level->add(hollow(wall), placement));
    for (const float z : {5.25F, 4.0F, 3.0F, 2.0F}) {
      AcousticRig rig{std::make_shared<FrontFacesOnly>(level), placement.apply({0, 0, z})};
      rig.add(placement.apply({0, 0, -4.75F}));
      rig.update();
      EXPECT_NEAR(db_from_gain(rig.arrivals[0].bands[4]), 0, 1) << turn << ' ' << z;
    }
  }
}

TEST(FirstArrival, ACorridorsWallsFillTheShadowOfItsCorner) {
  const auto level_round = [](const Boxes& boxes) {
    AcousticRig rig{solid_level(boxes), {9.1F, 1.6F, 3.5F}};
    rig.face().set_settings({.physical = true});
    rig.add({2.5F, 1.4F, 0.8F});
    rig.update();
    return rig.first_db(0, 2);
  };
  const Boxes block{{{0, 0, 2}, {8, 2.6F, 10}}};
  // Within 10 ms, three images in the walls of the corridor are in sight or nearly so, and each has the floor's and
  // the ceiling's. Round the same corner in a wide room there are only those last.
  EXPECT_NEAR(
      level_round(shell({0, 0, 0}, {10, 2.6F, 10}) + block) - level_round(shell({0, 0, -20}, {30, 2.6F, 10}) + block),
      8, 2.5);
}

TEST(FirstArrival, BetweenTwoDoorsItTurnsSmoothlyAndWidens) {
  const Boxes walls{{{0, 0, -4}, {0.2F, 3, -3}},
                    {{0, 0, -2.1F}, {0.2F, 3, 2.1F}},
                    {{0, 0, 3}, {0.2F, 3, 4}},
                    {{0, 2.1F, -4}, {0.2F, 3, 4}}};
  for (const float turn : {0.0F, 0.5F, 1.3F}) {
    const Placement placement = Placement::turned({0, 1, 0}, turn);
    const auto level = std::make_shared<MeshGeometry>();
    ASSERT_TRUE(level->add(MeshShape{.boxes = shell({-4, 0, -4}, {4, 3, 4}) + walls}, placement));
    AcousticRig rig{level, placement.apply({2.2F, 1.6F, -1})};
    rig.face().set_settings({.physical = true});
    rig.add(placement.apply({-2.5F, 1.4F, 0}));
    rig.update();
    float widest = 0;
    for (int step = -9; step <= 10; ++step) {
      const float before = rig.first_db(0);
      const Vec3 direction = rig.arrivals[0].position - rig.listener.position;
      rig.listener.position = placement.apply({2.2F, 1.6F, 0.1F * static_cast<float>(step)});
      rig.run(0.4F);
      ASSERT_NEAR(rig.first_db(0), before, 1.5) << turn << ' ' << step;
      ASSERT_LT(degrees_between(direction, rig.arrivals[0].position - rig.listener.position), 25)
          << turn << ' ' << step;
      widest = std::max(widest, rig.arrivals[0].spread);
    }
    EXPECT_NEAR(widest, 1 - 2 / std::hypot(2, 2.1), 0.05);
  }
}

TEST(FirstArrival, ALenientWallDoesNotDrownTheDoorAndACrackChangesNothing) {
  const auto level = solid_level(two_rooms());
  const PieceId leaf = *level->add(MeshShape{.boxes = {{{0.07F, 0, 1.555F}, {0.12F, 2.095F, 2.445F}, Material::wood}}});
  AcousticRig rig{level, {-2.5F, 1.7F, 0}};
  rig.face().set_settings({.reverb = false, .echoes = false});
  rig.add({2.5F, 1.5F, 0});
  rig.update();
  const float shut = rig.first_db(0);
  for (int update = 0; update < 300; ++update) {
    rig.update();
    ASSERT_NEAR(rig.first_db(0), shut, 0.1);
  }
  level->remove(leaf);
  rig.run(0.7F);
  EXPECT_GT(rig.first_db(0), shut + 6);
  EXPECT_LT(degrees_between(rig.arrivals[0].position - rig.listener.position, {2.5F, -0.1F, 1.55F}), 3);
}

TEST(FirstArrival, PhysicalWallsHaveTheirRealTransmissionLoss) {
  AcousticRig rig{solid_level({wall_at(3, 0.2F)}), {}};
  rig.face().set_settings({.physical = true});
  rig.add({6, 0, 0});
  rig.update();
  const Bands concrete_db{42, 41, 50, 57, 60, 65, 70};  // Bies, Hansen and Howard, table 7.6.
  for (std::size_t band = 0; band < band_count; ++band)
    EXPECT_NEAR(-db_from_gain(rig.arrivals[0].bands[band]), concrete_db[band], band == 1 ? 7 : 2) << band;
}

TEST(Reverberation, AStoneCellIsTrueWhenPhysicalAndOtherwiseLeavesAVoiceClear) {
  for (const bool physical : {true, false}) {
    AcousticRig rig{solid_level(shell({-2, 0, -1.5F}, {2, 2.5F, 1.5F})), {-1, 1.6F, 0}};
    rig.face().set_settings({.physical = physical});
    rig.add({1, 1.5F, 0});
    rig.update();
    // Sabine: 16π (1 - α) / (S α + 4 m V).
    const double diffuse_db = 10 * std::log10(16 * 3.1416 * 0.96 / (59 * 0.04 + 4 * 0.00107 * 30));
    if (physical) {
      EXPECT_NEAR(rig.total_db(0), diffuse_db, 1);
    } else {
      EXPECT_LT(rig.total_db(0), 3);
      const float after_50_ms = rig.late_energy(0) * std::pow(1e-6F, 0.04F / rig.reverb_of(0).tail.rt60[3]);
      EXPECT_LT(after_50_ms, std::pow(10, rig.total_db(0) / 10) / 2);
    }
  }
}

TEST(Reverberation, InHousesALiveGameMatchesAConvergedTracerAfterASecond) {
  std::vector<double> errors;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const House house{seed};
    Random random{seed};
    std::vector<Vec3> sources;
    sources.reserve(16);
    for (int i = 0; i < 16; ++i) {
      const std::size_t room = random.below(9);
      sources.push_back(house.point_in(room, random, random.uniform(0.6F, 2)));
    }
    add_level_errors(house.geometry(), house.point_in(seed, random, 1.7F), sources, 1, errors, 3);
  }
  expect_levels_within(errors, 1, 2.4);
}

TEST(Reverberation, ATunnelIsThereWithinAFifthOfASecondAtSpeed) {
  const auto level = solid_level(tunnel());
  const auto late_db_at = [&](float start, float end, std::uint64_t seed = 1) {
    AcousticRig rig{level, {start, 1.5F, 0}, {}, seed};
    rig.model.set_unhurried(start == end);
    rig.add({start + 2, 1, 0});
    for (rig.update(); rig.listener.position.x < end; rig.update()) {
      rig.listener.position.x += 0.5F;
      rig.sources[0].position.x += 0.5F;
    }
    return 10 * std::log10(rig.late_energy(0) + 1e-9);
  };
  const double parked = late_db_at(6, 6);
  EXPECT_LT(late_db_at(-80, -30), parked - 20);
  for (std::uint64_t seed = 1; seed <= 5; ++seed) EXPECT_NEAR(late_db_at(-60, 6, seed), parked, 3) << seed;
}

TEST(Reverberation, DrivingIntoATunnelBringsNoBlastAndNoFlutterBetweenReverbs) {
  const auto level = solid_level(tunnel());
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    AcousticRig rig{level, {-60, 1.5F, 0}, {}, seed};
    rig.model.set_unhurried(false);
    rig.add({-58, 1, 0});
    const RoomReverb* reverb = nullptr;
    int changes = 0;
    for (rig.update(); rig.listener.position.x < 10; rig.update()) {
      ASSERT_LT(rig.late_energy(0), 0.6) << seed << ": twice what it is when parked inside";
      changes += std::exchange(reverb, &rig.reverb_of(0)) != &rig.reverb_of(0) && rig.listener.position.x > -5 ? 1 : 0;
      rig.listener.position.x += 0.5F;
      rig.sources[0].position.x += 0.5F;
    }
    EXPECT_LE(changes, 6) << seed << ": in half a second, in which it grows by 15 dB";
  }
}

TEST(Reverberation, ARoomRingsAsLongFromOutsideItsDoorAsInside) {
  Boxes hut = shell({0.2F, 0, -2}, {5, 2.6F, 2.4F}, Material::wood) + partition(0, 2.6F, 2.6F, Material::wood);
  hut.erase(hut.begin());
  hut.push_back({{-400, -1, -400}, {0, 0, 400}});
  const auto rt60_at = [&](Vec3 ears) {
    AcousticRig rig{solid_level(hut), ears};
    rig.add({3.5F, 1.4F, 1});
    rig.update();
    return rig.reverb_of(0).tail.rt60[3];
  };
  const float inside = rt60_at({2, 1.6F, -1});
  for (const float z : {-1.0F, 0.0F, 1.5F}) EXPECT_NEAR(rt60_at({-2.5F, 1.6F, z}) / inside, 1, 0.15) << z;
}

TEST(Reverberation, AClickKeepsItsTailWheneverItComes) {
  AcousticRig rig{solid_level(shell({-3, 0, -2}, {3, 3, 2}, Material::carpet)), {-1, 1.6F, 0}};
  for (int gap = 30; gap < 100; ++gap) {
    rig.add({1, 1.5F, 0});
    rig.update();
    const RoomTail& tail = rig.reverb_of(0).tail;
    const float wet = tail.wet;
    rig.sources.clear();
    rig.arrivals.clear();
    rig.run(0.3F);
    ASSERT_NEAR(tail.wet / wet, 1, 0.05) << gap;
    rig.run(static_cast<float>(gap) * AcousticRig::frame);
  }
}

TEST(Reverberation, AHallOfAnySizeIsARoom) {
  AcousticRig rig{solid_level(shell({0, 0, 0}, {600, 200, 600})), {300, 1.7F, 300}};
  rig.add({310, 1.5F, 300});
  rig.update();
  const double area = 2 * (600 * 600 + 2 * 600 * 200.0), volume = 600 * 600 * 200.0;
  const double eyring = 0.161 * volume / (-area * std::log(0.96) + 4 * volume * 0.00107);
  EXPECT_EQ(rig.face().room().enclosure, 1);
  EXPECT_NEAR(rig.face().room().rt60[3] / eyring, 1, 0.15);
  EXPECT_NEAR(rig.reverb_of(0).tail.rt60[3] / eyring, 1, 0.3);
}

}  // namespace
}  // namespace knell::test
