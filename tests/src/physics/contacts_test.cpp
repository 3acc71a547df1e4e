#include <gtest/gtest.h>

#include <limits>
#include <thread>

#include "knell/impact.hpp"
#include "knell/material.hpp"
#include "knell/random.hpp"
#include "listening.hpp"

namespace knell::test {
namespace {

constexpr ContactBody test_crate{.id = 1, .material = Material::wood, .mass = 10, .size = 0.5F};
constexpr ContactBody test_floor{.id = 2, .material = Material::stone};

Contact falling_contact(float speed, ContactBody body = test_crate, Vec3 point = {0, 0, -2}) {
  return {.a = body, .b = test_floor, .point = point, .normal = {0, 1, 0}, .velocity = {0, -speed, 0}};
}

Contact moving_contact(float travel, float slip, BodyId id = 1) {
  return {.a = {id, Material::metal, 10, 0.3F},
          .b = test_floor,
          .point = {0, 0, -2},
          .normal = {0, 1, 0},
          .velocity = {slip, 0, 0},
          .travel = Vec3{travel, 0, 0}};
}

Signal sound_of(Impact impact) {
  Listening heard;
  impact.position = {0, 0, -2};
  heard.engine.impact(impact);
  heard.run(0.4);
  return heard.samples;
}

TEST(Impacts, PlayBothMaterialsAtOnce) {
  Listening heard;
  heard.engine.impact({.position = {0, 0, -2}, .a = Material::wood, .b = Material::stone, .speed = 4});
  heard.run(0.5);
  ASSERT_EQ(heard.events.size(), 2U);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::wood) && heard.has(CueKind::impact, Material::stone));
  EXPECT_EQ(heard.events[1].time, Listening::frame_seconds);
  EXPECT_NEAR(onset(heard.samples, 1e-3), Listening::frame_seconds, 0.01);
}

TEST(Impacts, FollowSpeedMassAndSize) {
  const Signal usual = sound_of({.a = Material::metal, .speed = 2});
  const Signal fast = sound_of({.a = Material::metal, .speed = 8});
  EXPECT_GT(rms_db(fast), rms_db(usual) + 10);
  EXPECT_GT(centroid_hz(fast), 1.2 * centroid_hz(usual));
  EXPECT_LT(rms_db(sound_of({.a = Material::metal, .speed = 2, .mass = 0.1F})), rms_db(usual) - 6);
  EXPECT_NEAR(dominant_hz(sound_of({.a = Material::metal, .speed = 2, .size = 1})) / dominant_hz(usual), 0.5, 0.02);
}

TEST(Impacts, ASoftPartnerDullsAHardOne) {
  const auto treble = [](Material partner) {
    const Signal hit = sound_of({.a = Material::metal, .b = partner, .speed = 7});
    const SignalView ring = between(hit, 0.02, 0.1);
    return band_energy_db(ring, 2000, 12000) - band_energy_db(ring, 300, 600);
  };
  EXPECT_LT(treble(Material::rubber), treble(Material::stone) - 6);
}

TEST(Impacts, AtMostEightAnUpdateStrongestFirst) {
  Listening heard;
  for (BodyId body = 10; body < 1010; ++body) {
    const ContactBody box{body, body % 125 == 0 ? Material::glass : Material::wood, 10, 0.5F};
    heard.engine.physics().report(falling_contact(box.material == Material::glass ? 6 : 5, box));
  }
  heard.run(0.2);
  EXPECT_EQ(heard.events.size(), 16U);
  EXPECT_FALSE(heard.has(CueKind::impact, Material::wood));
}

TEST(Impacts, AFarOneDoesNotTakeANearOnesPlace) {
  Listening heard;
  for (BodyId body = 10; body < 40; ++body) {
    heard.engine.physics().report(falling_contact(9, {body, Material::metal, 10, 1}, {90, 0, 0}));
  }
  heard.engine.physics().report(falling_contact(2));
  heard.run(0.1);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::wood));
}

TEST(Impacts, OnePairWaitsEightyMilliseconds) {
  Listening heard;
  heard.run(1, [&] {
    for (int corner = 0; corner < 4; ++corner) heard.engine.physics().report(falling_contact(3));
  });
  EXPECT_EQ(heard.events.size(), 2 * 12U);  // Every fifth update.
}

TEST(Impacts, WhatRestsOrJittersIsSilent) {
  Listening heard;
  float way = 1;
  heard.run(2, [&] {
    way = -way;
    Contact contact = falling_contact(0.3F * way);
    contact.velocity.x = 0.4F * way;
    heard.engine.physics().report(contact);
  });
  EXPECT_TRUE(heard.events.empty());
  EXPECT_EQ(peak(heard.samples), 0);
}

std::vector<Contact> pile_contacts(Random& random, int count) {
  std::vector<Contact> contacts;
  for (int index = 0; index < count; ++index) {
    const BodyId id = 10 + random.below(400);
    Contact contact = falling_contact(static_cast<float>(random.below(6)), {id, Material::wood, 10, 0.4F},
                                      {static_cast<float>(random.below(3)), 0, -3});
    contact.velocity.x = id < 20 ? 1 : 0;
    contacts.push_back(contact);
  }
  return contacts;
}

TEST(Impacts, AreTheSameFromAnyThreadsInAnyOrder) {
  const auto mix = [](bool threaded) {
    Listening heard;
    Random random(1);
    heard.run(0.4, [&] {
      const std::vector<Contact> contacts = pile_contacts(random, 2000);
      const auto report = [&](int first, int stride) {
        for (int index = first; index >= 0 && index < 2000; index += stride)
          heard.engine.physics().report(contacts[index]);
      };
      if (!threaded) return report(0, 1);
      std::thread odd(report, 1999, -2), even(report, 0, 2);
      odd.join();
      even.join();
    });
    return heard.samples;
  };
  const Signal alone = mix(false);
  EXPECT_GT(rms_db(alone), -40);
  EXPECT_EQ(mix(true), alone);
}

TEST(Impacts, AfterACrowdAreTheSameWhicheverOfAPairsPointsCameFirst) {
  const auto mix = [](std::array<float, 2> speeds) {
    Listening heard;
    for (const float speed : speeds) {
      for (BodyId id = 10; id < (speed > 5 ? 106 : 202); ++id) {
        heard.engine.physics().report(
            falling_contact(speed - 1e-3F * static_cast<float>(id), {id, Material::wood, 10, 0.5F}));
      }
    }
    heard.run(Listening::frame_seconds);
    heard.engine.physics().report(falling_contact(3));
    heard.run(0.1);
    return heard.samples;
  };
  EXPECT_EQ(mix({1, 9}), mix({9, 1}));
}

TEST(Impacts, CarryAsFarAsTheGameSays) {
  const auto level = [](const PhysicsSettings& settings) {
    Listening heard;
    heard.engine.physics().set_settings(settings);
    heard.engine.impact({.position = {0, 0, -150}, .a = Material::wood, .speed = 10});
    heard.run(0.8);
    return db(peak(heard.samples));
  };
  EXPECT_LT(level({}), -100);
  EXPECT_GT(level({.max_distance = 1000}), -70);
  EXPECT_NEAR(level({.min_distance = 10, .max_distance = 1000}), level({.max_distance = 1000}) + 20, 1);
}

TEST(Impacts, APileIsNotAMachineGun) {
  Listening heard;
  Random random(2);
  heard.run(4, [&] {
    for (Contact contact : pile_contacts(random, 40)) {
      contact.velocity = {0, -random.uniform(0, 3) * random.uniform(0, 2), 0};
      heard.engine.physics().report(contact);
    }
  });
  // Hits on the beat of the updates would put a tone at 60 Hz in the level.
  Signal power(heard.samples.begin() + 48000, heard.samples.end());
  for (float& sample : power) sample *= sample;
  EXPECT_LT(fit_tone(power, 60).amplitude / std::pow(rms(between(heard.samples, 1, 4)), 2), 0.25);
  const double hits_a_second = static_cast<double>(heard.events.size()) / 2 / 4;
  EXPECT_GT(hits_a_second, 30);
  EXPECT_LT(hits_a_second, 160);
}

TEST(Impacts, UseTheGamesSpace) {
  const Space unreal{.up = Space::Up::z, .left_handed = true, .metres_per_unit = 0.01F};
  Listening metres, centimetres(unreal);
  Contact contact = falling_contact(4, test_crate, {1, 0, -2});
  metres.engine.physics().report(contact);
  contact.point = unreal.to_game(contact.point);
  contact.normal = unreal.direction_to_game(contact.normal);
  contact.velocity = unreal.to_game(contact.velocity);
  centimetres.engine.physics().report(contact);
  metres.run(0.2);
  centimetres.run(0.2);
  EXPECT_GT(peak(metres.samples), 0.01);
  EXPECT_LT(largest_difference(metres.samples, centimetres.samples), 1e-4);
}

TEST(Impacts, AMaterialMayBeChangedOrRecorded) {
  Listening heard;
  heard.engine.physics().preload(Material::wood);
  MaterialDesc wood = heard.engine.materials()[Material::wood];
  wood.impact = Sound::from_samples({.interleaved = sine(3000, 0.2)});
  heard.engine.set_material(wood);
  heard.engine.impact({.position = {0, 0, -2}, .a = Material::wood});
  heard.run(0.3);
  EXPECT_NEAR(dominant_hz(heard.samples), 3000, 40);
}

TEST(Impacts, RingAsASoundFileOfTheSameBodyDoes) {
  constexpr Shape bar = Shape::box({0.3F, 0.01F, 0.02F}, true);
  constexpr Vec3 middle{};
  const Signal filed =
      synthesize_impact(MaterialTable{}[Material::metal], {.strength = 0.53F, .shape = bar, .spot = middle})
          .interleaved;
  const Signal played = sound_of({.a = Material::metal, .speed = 4, .shape = bar, .spot = middle});
  EXPECT_NEAR(dominant_hz(played), dominant_hz(filed), 2);
  EXPECT_NEAR(rms_db(between(played, 0.12, 0.32)) + db(2), rms_db(between(filed, 0.1, 0.3)), 5);
}

TEST(Impacts, WhatLiesOnTheGroundIsDampedByIt) {
  const auto fall_db = [](bool is_resting) {
    Listening heard;
    Contact contact =
        falling_contact(4, {.id = 1, .material = Material::metal, .mass = 5, .size = 0.5F, .is_resting = is_resting});
    contact.normal = {1, 0, 0};
    contact.velocity = {-4, 0, 0};
    heard.engine.physics().report(contact);
    heard.run(0.4);
    return heard.level_db(0.1, 0.15) - heard.level_db(0.3, 0.35);
  };
  EXPECT_GT(fall_db(true), 1.5 * fall_db(false));
}

TEST(Impacts, AreTheSameBytesWhateverTheCacheHolds) {
  const auto mix = [](float megabytes) {
    Listening heard;
    heard.engine.physics().set_settings({.cache_megabytes = megabytes});
    Random random(4);
    heard.run(0.5, [&] {
      heard.engine.impact({.position = {0, 0, -2},
                           .a = static_cast<Material>(random.below(5)),
                           .size = 0.2F * static_cast<float>(1 + random.below(4))});
    });
    return heard.samples;
  };
  EXPECT_EQ(mix(0), mix(16));
}

TEST(Impacts, MoveWithTheSurfaceThatAContactReports) {
  Listening heard;
  Contact contact = falling_contact(4, {1, Material::metal, 10, 1});
  contact.carried = {10, 0, 0};
  heard.engine.physics().report(contact);
  heard.run(0.2 + Listening::frame_seconds);
  ASSERT_FALSE(heard.engine.cues().empty());
  EXPECT_NEAR(heard.engine.cues()[0].position.x, 2, 0.01);
}

TEST(Impacts, AreRankedAtTheNearestListener) {
  Listening heard;
  heard.engine.listener_at(1).set({.position = {500, 0, 0}});
  heard.run(0.05);
  for (BodyId body = 10; body < 400; ++body)
    heard.engine.physics().report(falling_contact(2, {body, Material::wood, 10, 0.5F}));
  heard.engine.physics().report(falling_contact(6, {1, Material::glass, 10, 0.5F}, {500, 0, -2}));
  heard.engine.update(Listening::frame_seconds);
  EXPECT_TRUE(std::ranges::any_of(heard.engine.listener_at(1).began(),
                                  [](const Cue& cue) { return cue.material == Material::glass; }));
}

TEST(Physics, SoundsTheSameAcrossAnOriginShift) {
  const auto mix = [](Vec3 shift) {
    Listening heard;
    Vec3 origin{};
    int frame = 0;
    heard.run(0.6, [&] {
      Contact rolling = moving_contact(2, 0, 7), hit = falling_contact(4, {1, Material::metal, 10, 1});
      rolling.point += origin;
      hit.carried = {1, 0, 0};
      if (frame % 6 == 0) heard.engine.physics().report(rolling);
      if (frame == 14 || frame == 20) heard.engine.physics().report(hit);
      if (frame++ == 20) heard.engine.shift_origin(origin = shift);
      heard.engine.set_listener({.position = origin});
    });
    return heard.samples;
  };
  const Signal still = mix({});
  EXPECT_LT(largest_difference(mix({512, 0, -256}), still), 0.02 * peak(still));
}

TEST(Impacts, BadNumbersAreIgnoredWithOneWarning) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  Listening heard;
  heard.run(0.1, [&] {
    heard.engine.physics().report(falling_contact(std::nanf("")));
    heard.engine.physics().report(Break{.position = {infinity, 0, 0}});
    heard.engine.impact({.mass = std::nanf("")});
  });
  EXPECT_TRUE(heard.events.empty());
  EXPECT_EQ(heard.log.size(), 1U);

  Contact on_endless_ground = falling_contact(3);
  on_endless_ground.b.mass = on_endless_ground.b.size = infinity;
  heard.engine.physics().report(on_endless_ground);
  heard.run(0.1);
  EXPECT_EQ(heard.events.size(), 2U);
}

TEST(Breaks, AreOneVoiceOrTheRecordingAndItsPieces) {
  Listening heard;
  const Break crate{.body = {1, Material::wood, 10, 0.5F}, .position = {0, 0, -2}};
  heard.engine.physics().report(crate);
  heard.run(1);
  ASSERT_EQ(heard.events.size(), 1U);
  EXPECT_EQ(heard.events[0].kind, CueKind::breakage);
  EXPECT_GT(heard.level_db(0.2, 0.3), -50);

  MaterialDesc wood = heard.engine.materials()[Material::wood];
  wood.impact = Sound::from_samples({.interleaved = sine(500, 0.05)});
  heard.engine.set_material(wood);
  heard.engine.physics().report(crate);
  heard.run(1);
  EXPECT_EQ(heard.of(CueKind::impact).size(), 8U);
}

TEST(Breaks, ALargeWindowShattersLowerThanASmallOneButStillBrightly) {
  const auto shatter_hz = [](float size) {
    Listening heard;
    heard.engine.physics().report(Break{.body = {1, Material::glass, 30, size}, .position = {0, 0, -2}, .speed = 6});
    heard.run(0.5);
    return centroid_hz(heard.samples);
  };
  EXPECT_LT(shatter_hz(2.5F), 0.8 * shatter_hz(0.5F));
  EXPECT_GT(shatter_hz(2.5F), 2000);
}

Signal sound_of_lasting(const Contact& contact, double seconds = 1) {
  Listening heard;
  heard.run(seconds, [&] { heard.engine.physics().report(contact); });
  return heard.samples;
}

TEST(Rubs, RollOrSlideAccordingToSlip) {
  for (const float slip : {0.0F, 2.0F}) {
    Listening heard;
    heard.run(1, [&] { heard.engine.physics().report(moving_contact(2, slip)); });
    const CueKind kind = slip > 0 ? CueKind::slide : CueKind::roll;
    EXPECT_EQ(heard.events.size(), 2U);
    EXPECT_TRUE(heard.has(kind, Material::metal) && heard.has(kind, Material::stone));
  }
}

TEST(Rubs, FollowSpeedAndLoad) {
  const Signal slow = sound_of_lasting(moving_contact(0.5F, 0)), fast = sound_of_lasting(moving_contact(4, 0));
  EXPECT_GT(rms_db(fast), rms_db(slow) + 10);
  EXPECT_GT(centroid_hz(fast), 1.2 * centroid_hz(slow));
  Contact light = moving_contact(4, 0);
  light.load = 1;
  EXPECT_LT(rms_db(sound_of_lasting(light)), rms_db(fast) - 5);
}

TEST(Rubs, DriveTheBodysOwnModesAtAnySpeed) {
  // A steel bar 30 cm long and 1 cm thick rings at 578 Hz.
  for (const float slip : {0.0F, 1.0F}) {
    for (const float speed : {0.5F, 2.0F, 6.0F}) {
      Contact contact = moving_contact(speed, slip * speed);
      contact.a.shape = Shape::box({0.3F, 0.01F, 0.01F}, true);
      const Signal rub = sound_of_lasting(contact);
      const double mode = band_energy_db(rub, 563, 593);
      EXPECT_GT(mode, std::max(band_energy_db(rub, 520, 550), band_energy_db(rub, 606, 636)) + 6)
          << speed << ' ' << slip;
    }
  }
}

TEST(Rubs, DieWhenTheBodyStopsOrLeavesTheGround) {
  for (const bool leaves : {false, true}) {
    Listening heard;
    heard.run(0.5, [&] { heard.engine.physics().report(moving_contact(2, 0)); });
    heard.run(0.5, [&] {
      if (!leaves) heard.engine.physics().report(moving_contact(0, 0));
    });
    EXPECT_GT(heard.level_db(0.3, 0.5), -45);
    EXPECT_LT(heard.level_db(0.7, 1), -100);
    EXPECT_EQ(heard.engine.stats().playing, 0);
  }
}

TEST(Rubs, LastThroughUpdatesWithNoPhysicsStep) {
  Listening heard;
  int frame = 0;
  heard.run(1, [&] {
    if (frame++ % 3 == 0) heard.engine.physics().report(moving_contact(2, 0));
  });
  EXPECT_EQ(heard.events.size(), 2U);
}

TEST(Rubs, AreAsLoudReportedTenTimesASecondAndStillEnd) {
  const double every_update = rms_db(between(sound_of_lasting(moving_contact(2, 0), 3), 0.5, 3));
  for (const int jitter : {0, 2}) {
    Listening heard;
    Random random(3);
    int frame = 0, due = 0;
    heard.run(3, [&] {
      if (frame++ < due) return;
      heard.engine.physics().report(moving_contact(2, 0));
      due = (due / 6 + 1) * 6 + static_cast<int>(random.below(jitter + 1));
    });
    heard.run(1);
    EXPECT_EQ(heard.events.size(), 2U);
    EXPECT_NEAR(heard.level_db(0.5, 3), every_update, 1.5);
    EXPECT_LT(heard.level_db(3.5, 4), -100);
  }
}

TEST(Rubs, HaveNoLoopToHear) {
  const Signal roll = sound_of_lasting(moving_contact(2, 0), 10);
  // The autocorrelation is the transform of the power spectrum.
  constexpr std::size_t size = 1U << 20U;
  const auto bins = spectrum(roll, size);
  Signal power(size);
  for (std::size_t bin = 0; bin < size; ++bin)
    power[bin] = static_cast<float>(std::norm(bins[std::min(bin, size - bin)]));
  const auto lags = spectrum(power, size);
  double likest = 0;
  for (std::size_t lag = 24000; lag < 240000; ++lag) likest = std::max(likest, std::abs(lags[lag]) / std::abs(lags[0]));
  EXPECT_LT(likest, 0.15);
}

TEST(Rubs, HaveABudgetOfTheirOwn) {
  Listening heard;
  heard.run(0.5, [&] {
    for (BodyId ball = 10; ball < 110; ++ball) heard.engine.physics().report(moving_contact(2, 0, ball));
  });
  EXPECT_EQ(heard.engine.stats().playing, 2 * PhysicsSettings{}.rubbing_contacts);
  heard.engine.physics().report(falling_contact(2));
  heard.run(0.05);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::wood));
}

TEST(LandingDetector, HearsAFallThatStopsAtTheFloorOnce) {
  for (const float stops_at : {0.0F, 1.0F}) {
    LandingDetector detector;
    std::vector<Contact> landings;
    float lowest = 2 + stops_at, falling = 0;
    for (int step = 0; step < 120; ++step) {
      falling = lowest > stops_at ? falling + 9.81F / 60 : falling / 2;
      lowest = std::max(lowest - falling / 60, stops_at);
      if (const auto landing = detector.step(test_crate, {3, lowest + 0.25F, 0}, {0, -falling, 0}, lowest)) {
        landings.push_back(*landing);
      }
    }
    ASSERT_EQ(landings.size(), stops_at == 0 ? 1U : 0U);
    if (landings.empty()) continue;
    EXPECT_NEAR(landings[0].velocity.y, -std::sqrt(2 * 9.81 * 2), 0.2);
    EXPECT_EQ(landings[0].point, (Vec3{3, 0, 0}));
    EXPECT_EQ(landings[0].b.material, Material::stone);
  }
}

}  // namespace
}  // namespace knell::test
