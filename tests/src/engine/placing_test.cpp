#include <gtest/gtest.h>

#include <numbers>

#include "knell/random.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

/// Each channel's gain on a low tone.
std::vector<double> placed_gains(const PlayOptions& options, EngineSettings settings = {},
                                 const Listener& listener = {}) {
  Rig rig{std::move(settings)};
  rig.engine.set_listener(listener);
  rig.engine.play(looping_hum(), options);
  const Take take = rig.run(0.05);
  std::vector<double> gains(take.channels);
  for (int i = 0; i < take.channels; ++i) gains[i] = fit_tone(between(take[i], 0.02, 0.05), hum_hz).amplitude / 0.5;
  return gains;
}

double placed_gain(const PlayOptions& options, const Listener& listener = {}) {
  const auto gains = placed_gains(options, {}, listener);
  return std::hypot(gains[0], gains[1]);
}

double placed_tone_db(double hz, Vec3 position, EngineSettings settings = {}) {
  Rig rig{std::move(settings)};
  rig.engine.play(looping_tone(hz), {.position = position, .falloff = Falloff::none});
  rig.run(0.05);
  return db(rig.run(0.1).level() / (0.5 / std::numbers::sqrt2));
}

Vec3 at_azimuth(float degrees) {
  const float radians = degrees * std::numbers::pi_v<float> / 180;
  return {std::sin(radians), 0, -std::cos(radians)};
}

}  // namespace

TEST(Placing, PowerIsConstantInEverySpeakerModeAndFallsWithDistance) {
  Random random{11};
  for (const auto mode : {OutputMode::stereo, OutputMode::surround_5_1, OutputMode::surround_7_1}) {
    for (int trial = 0; trial < 12; ++trial) {
      const Vec3 position{random.uniform(-9, 9), random.uniform(-9, 9), random.uniform(-9, 9)};
      double power = 0;
      for (const double gain : placed_gains({.position = position, .min_distance = 2.0F}, {.mode = mode}))
        power += gain * gain;
      EXPECT_NEAR(std::sqrt(power), std::min(1.0F, 2 / length(position)), 1e-4);
    }
  }
}

TEST(Placing, ASoundAtASpeakerIsInThatChannelAlone) {
  using Speakers = std::vector<std::pair<float, int>>;
  const Speakers five{{-30, 0}, {30, 1}, {0, 2}, {-110, 4}, {110, 5}};
  const Speakers seven{{-30, 0}, {30, 1}, {0, 2}, {-150, 4}, {150, 5}, {-90, 6}, {90, 7}};
  for (const auto& [mode, speakers] : {std::pair{OutputMode::stereo, Speakers{{-90, 0}, {90, 1}}},
                                       {OutputMode::surround_5_1, five},
                                       {OutputMode::surround_7_1, seven}}) {
    for (const auto& [degrees, channel] : speakers)
      EXPECT_NEAR(placed_gains({.position = at_azimuth(degrees)}, {.mode = mode})[channel], 1, 1e-4) << degrees;
  }
}

TEST(Placing, MonoLosesNothingFromEitherSideOrBehind) {
  for (const float degrees : {-90.0F, 0.0F, 90.0F, 180.0F}) {
    Rig rig{{.air = false}};
    rig.engine.set_mode(OutputMode::mono);
    rig.engine.play(looping_tone(8000), {.position = at_azimuth(degrees)});
    const Take take = rig.run(0.1);
    EXPECT_EQ(take.left(), take.right());
    EXPECT_NEAR(rms(take.left()), 0.25, 1e-3);
  }
}

TEST(Placing, FalloffsAndTheFadeBeforeTheLimit) {
  const auto at = [](float metres, Falloff falloff) {
    return placed_gain({.position = Vec3{0, 0, -metres}, .max_distance = 21.0F, .falloff = falloff});
  };
  EXPECT_NEAR(at(10, Falloff::inverse), 0.1, 1e-5);
  EXPECT_LT(at(20.9F, Falloff::inverse), 1e-4);
  EXPECT_EQ(at(21, Falloff::inverse), 0);
  EXPECT_NEAR(at(11, Falloff::linear), 0.5, 1e-5);
  EXPECT_NEAR(at(50, Falloff::none), 1, 1e-4);
}

TEST(Placing, AirLossFollowsIso9613) {
  for (const float metres : {10.0F, 25.0F, 50.0F})
    for (const auto& [hz, db_per_km] : {std::pair{1000, 4.66}, {2000, 9.89}, {4000, 29.7}, {8000, 105.0}})
      EXPECT_NEAR(placed_tone_db(hz, {0, 0, -metres}), -db_per_km * metres / 1000, 0.6) << hz << " Hz, " << metres;
  EXPECT_NEAR(placed_tone_db(8000, {0, 0, -50}, {.air = false}), 0, 0.01);
}

TEST(Placing, AirLossFollowsIso9613OutToTwoKilometres) {
  for (const int rate : {44100, 96000})
    for (const float metres : {70.0F, 120.0F, 250.0F, 500.0F, 1000.0F, 2000.0F})
      for (const auto& [hz, db_per_km] :
           {std::pair{125, 0.445}, {250, 1.32}, {500, 2.73}, {1000, 4.66}, {2000, 9.89}, {4000, 29.7}, {8000, 105.0}}) {
        const double loss = db_per_km * metres / 1000, heard = placed_tone_db(hz, {0, 0, -metres}, {.rate = rate});
        if (loss < 30)
          EXPECT_NEAR(heard, -loss, loss < 15 ? 1.5 : 2) << hz << " Hz, " << metres << " m at " << rate;
        else
          EXPECT_LT(heard, -29) << hz << " Hz, " << metres << " m at " << rate;
      }
}

TEST(Placing, ASoundGoesFarAwayAndJumpsBackWithNoClick) {
  Rig rig{{.doppler = false}};
  const Voice voice = rig.engine.play(looping_tone(200), {.position = Vec3{0, 0, -9}, .falloff = Falloff::none});
  const Take take = rig.run(1.5, [&](double time) {
    rig.engine.set_position(voice, {0, 0, time < 1 ? static_cast<float>(-9 - 200 * time) : (time < 1.2 ? -2000 : -9)});
  });
  // The tone itself has 0.00024.
  EXPECT_LT(largest_kink(between(take.left(), 0.05, 0.99)), 3e-4);
  EXPECT_LT(largest_kink(between(take.left(), 0.99, 1.5)), 2e-3);
}

TEST(Placing, ASoundBehindIsGentlyDuller) {
  EXPECT_NEAR(placed_tone_db(8000, {0, 0, 1}) - placed_tone_db(8000, {0, 0, -1}), -3.5, 1.5);
  EXPECT_NEAR(placed_tone_db(300, {0, 0, 1}), 0, 0.1);
}

TEST(Placing, DopplerFollowsTheSpeedOfSourceAndListener) {
  const auto heard_hz = [](float source_speed, float listener_speed, bool doppler) {
    Rig rig;
    const Voice voice = rig.engine.play(looping_tone(1000), {.position = Vec3{0, 0, -70}, .doppler = doppler});
    const Take take = rig.run(1, [&](double time) {
      rig.engine.set_position(voice, {0, 0, -70 + source_speed * static_cast<float>(time)});
      rig.engine.set_listener({.position = {0, 0, -listener_speed * static_cast<float>(time)}});
    });
    return dominant_hz(between(take.left(), 0.5, 1));
  };
  EXPECT_NEAR(heard_hz(30, 0, true), 1000 * 343.0 / 313, 0.5);
  EXPECT_NEAR(heard_hz(0, 30, true), 1000 * 373.0 / 343, 0.5);
  EXPECT_NEAR(heard_hz(30, 0, false), 1000, 0.5);
}

/// The most that a 1 kHz tone strays from `cents`, over each 10 ms.
double worst_cents(SignalView tone, double cents) {
  std::vector<double> rises;
  for (std::size_t i = 0; i + 1 < tone.size(); ++i)
    if (tone[i] < 0 && tone[i + 1] >= 0) rises.push_back(static_cast<double>(i) + tone[i] / (tone[i] - tone[i + 1]));
  double worst = rises.size() > 10 ? 0 : 1e9;
  for (std::size_t i = 10; i < rises.size(); ++i)
    worst = std::max(worst, std::abs(1200 * std::log2(480 / (rises[i] - rises[i - 10])) - cents));
  return worst;
}

TEST(Doppler, IsSteadyWhenPositionsComeOnAnotherClock) {
  struct Clocks {
    double frames, moves, late;  // Each a second, and the most seconds by which a move is held up.
  };
  for (const auto [frames, moves, late] : {Clocks{60, 50, 0},
                                           {60, 10, 0},
                                           {60, 12, 0},
                                           {30, 50, 0},
                                           {144, 50, 0},
                                           {60, 64, 0},
                                           {60, 58, 0},
                                           {59.5, 60, 0},
                                           {60.5, 60, 0},
                                           {60, 20, 0.02},
                                           {60, 10, 0.03},
                                           {0, 1e5, 0},
                                           {0, 50, 0}}) {
    Random random{4};
    Engine engine{{.air = false}};
    const Voice car = engine.play(looping_tone(1000), {.position = Vec3{0, 0, -5}, .falloff = Falloff::none});
    Signal mix;
    double move = 0, held_up = 0;
    for (double time = 0; time < 4;) {
      const double frame = frames > 0 ? 1 / frames : random.uniform(0.006F, 0.03F);
      time += frame;
      for (; (move + 1) / moves + held_up <= time + 1e-9; ++move) held_up = late * random.uniform();
      engine.set_position(car, {0, 0, static_cast<float>(-5 - 30 * move / moves)});
      engine.update(frame);
      const std::size_t done = mix.size();
      mix.resize(static_cast<std::size_t>(time * 48000));
      engine.render(std::span{mix}.subspan(done), 1);
    }
    EXPECT_LT(worst_cents(between(mix, 1, 4), 1200 * std::log2(343.0 / 373)), 10) << moves << " in " << frames;
  }
}

TEST(Doppler, ANewSoundInAMovingCarHasNoneAndOneByTheRoadHas) {
  for (const double moves : {60.0, 50.0, 10.0}) {
    for (const float ahead : {1.0F, 7.0F, 20.0F, 0.0F}) {
      const bool aboard = ahead > 0;
      Rig rig{{.air = false}};
      Voice voice;
      const Take take = rig.run(1.6, [&](double time) {
        const Vec3 car{0, 0, static_cast<float>(-30 * std::floor(time * moves + 1e-6) / moves)};
        const Vec3 at = aboard ? car + Vec3{0, 0, -ahead} : Vec3{0, 0, -80};
        rig.engine.set_listener({.position = car});
        if (!voice && time > 1.04) voice = rig.engine.play(looping_tone(1000), {.position = at});
        rig.engine.set_position(voice, at);
      });
      const double cents = aboard ? 0 : 1200 * std::log2(373.0 / 343);
      EXPECT_LT(worst_cents(between(take.left(), 1.05, 1.6), cents), aboard ? 0.5 : 6) << moves;
    }
  }
}

TEST(Doppler, IsHeldAtAnOctaveAboveTheSpeedOfSoundAndEndsWithTheMove) {
  Rig rig{{.air = false}};
  const Voice jet = rig.engine.play(looping_tone(1000), {.position = Vec3{0, 0, -900}, .falloff = Falloff::none});
  const Take take = rig.run(1.5, [&](double time) {
    rig.engine.set_position(jet, {0, 0, static_cast<float>(-900 + 700 * std::min(time, 1.0))});
  });
  EXPECT_LT(worst_cents(between(take.left(), 0.08, 1), 1200), 2);
  EXPECT_LT(worst_cents(between(take.left(), 1.1, 1.5), 0), 1);
}

TEST(Placing, ATeleportNeitherShrieksNorClicks) {
  for (const float jump : {1.0F, 40.0F}) {
    Rig rig{{.air = false}};
    const Voice voice = rig.engine.play(looping_tone(200), {.position = Vec3{0, 0, -50}, .falloff = Falloff::none});
    const Take take = rig.run(0.6, [&](double time) {
      rig.engine.set_position(voice, {0, 0, time < 0.2 ? -50 : jump - 50});
      rig.engine.set_listener({.position = {0, 0, time < 0.4 ? 0 : jump}});
    });
    EXPECT_GT(fit_tone(take.left(), 200).sinad_db, 80) << jump;
  }
}

TEST(Placing, ASoundPassesThroughTheHeadSmoothly) {
  Rig rig;
  const Voice voice = rig.engine.play(looping_tone(100), {.position = Vec3{-1, 0, 0}});
  const Take take =
      rig.run(1, [&](double time) { rig.engine.set_position(voice, {static_cast<float>(2 * time - 1), 0, 0}); });
  EXPECT_LT(largest_kink(between(take.left(), 0.01, 1)), 5e-4);
}

TEST(Placing, ARadiusWidensASoundAsItNears) {
  const auto balance = [](float metres) {
    const auto gains = placed_gains({.position = Vec3{metres, 0, 0}, .radius = 5.0F});
    return gains[0] / gains[1];
  };
  EXPECT_EQ(balance(20), 0);
  EXPECT_NEAR(balance(5), 0.58, 0.05);
  EXPECT_NEAR(balance(0.2F), 1, 0.01);
}

TEST(Placing, AConeIsQuieterFromBehind) {
  const auto facing = [](Vec3 direction) {
    return placed_gain({.position = Vec3{0, 0, -1}, .cone = Cone{direction, 90, 270, 0.2F}});
  };
  EXPECT_NEAR(facing({0, 0, 1}), 1, 1e-4);
  EXPECT_NEAR(facing({1, 0, 0}), 0.6, 1e-3);
  EXPECT_NEAR(facing({0, 0, -1}), 0.2, 1e-4);
}

TEST(Placing, DirectionComesFromTheCameraAndDistanceFromTheSecondPoint) {
  const auto gains =
      placed_gains({.position = Vec3{0, 0, -10}}, {}, {.forward = Vec3{-1, 0, 0}, .distance_from = Vec3{0, 0, -8}});
  EXPECT_NEAR(gains[0], 0, 1e-3);
  EXPECT_NEAR(gains[1], 0.5, 1e-4);
}

TEST(Placing, ARidingSoundIgnoresWhereTheListenerGoes) {
  const auto gains = placed_gains({.position = Vec3{-2, 0, 0}, .ride_with_listener = true}, {},
                                  {.position = {500, 3, 9}, .forward = Vec3{1, 0, 1}});
  EXPECT_NEAR(gains[0], 0.5, 1e-4);
  EXPECT_NEAR(gains[1], 0, 1e-3);
}

TEST(Placing, OneSettingAdaptsAxesAndUnits) {
  // Left-handed, Z up, centimetres: facing +X, the right is +Y.
  const auto gains =
      placed_gains({.position = Vec3{0, 400, 0}}, {.space = {Space::Up::z, true, 0.01F}}, {.forward = Vec3{1, 0, 0}});
  EXPECT_NEAR(gains[0], 0, 1e-3);
  EXPECT_NEAR(gains[1], 0.25, 1e-4);
}

TEST(Placing, In2DASoundIsFullOnScreenAndFadesOutside) {
  const auto heard = [](float x, float y) {
    Rig rig;
    rig.engine.set_view({1000, 0, 800, 600});
    rig.engine.play(looping_tone(8000), {.position = Vec3{x, y, 0}});
    return rig.run(0.1);
  };
  const double full = 0.5 / std::numbers::sqrt2;
  const Take corner = heard(1800, 600);
  EXPECT_NEAR(corner.level(), full, 1e-3);
  EXPECT_NEAR(rms_db(corner.right()) - rms_db(corner.left()), 6, 1);
  EXPECT_NEAR(heard(2200, 300).level(), full / 2, 0.01);
  EXPECT_EQ(heard(3000, 300).level(), 0);
}

}  // namespace knell::test
