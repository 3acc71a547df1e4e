#include <gtest/gtest.h>

#include "hut.hpp"
#include "knell/access.hpp"
#include "knell/random.hpp"
#include "support/house.hpp"

namespace knell::test {
namespace {

constexpr std::array<std::size_t, 4> corner_rooms{0, 2, 6, 8};

TEST(SplitScreen, EachSoundIsMixedOnceAsItsNearestListenerWouldHearItAlone) {
  Random random{7};
  for (int trial = 0; trial < 20; ++trial) {
    const auto point = [&] { return Vec3{random.uniform(-40, 40), 0, random.uniform(-40, 40)}; };
    const Vec3 source = point();
    std::vector<Listener> players(2 + trial % 3);
    for (Listener& player : players) player = {.position = point(), .forward = point()};
    Rig together, alone;
    for (std::size_t i = 0; i < players.size(); ++i) together.engine.listener_at(i).set(players[i]);
    alone.engine.set_listener(
        std::ranges::min(players, {}, [&](const Listener& player) { return distance(player.position, source); }));
    for (Rig* rig : {&together, &alone}) rig->engine.play(looping_tone(500), {.position = source});
    EXPECT_EQ(together.run(0.1).interleaved, alone.run(0.1).interleaved) << trial;
  }
}

TEST(SplitScreen, PlayersSideBySideMakeItNoLouderAndDoNotPassItToAndFro) {
  Random random{1};
  Rig rig{{.air = false, .doppler = false}};
  rig.engine.play(looping_tone(200), {.position = Vec3{5, 0, 0}});
  const Take take = rig.run(2, [&](double) {
    rig.engine.listener_at(0).set({.position = {random.uniform(-0.2F, 0.2F), 0, 0}});
    rig.engine.listener_at(1).set({.position = {random.uniform(-0.2F, 0.2F), 0, 0}, .forward = Vec3{0, 0, 1}});
  });
  EXPECT_NEAR(db(take.level() / (0.1 / std::numbers::sqrt2)), 0, 0.1);
  EXPECT_GT(std::abs(balance(take)), 0.999);
}

TEST(SplitScreen, ASoundPassesFromOnePlayerToTheOtherWithNoClickOrDip) {
  for (const OutputMode mode : {OutputMode::stereo, OutputMode::hrtf}) {
    Rig rig{{.mode = mode, .air = false}};
    rig.engine.listener_at(0).set({.position = {-10, 0, 0}});
    rig.engine.listener_at(1).set({.position = {10, 0, 0}});
    const Voice voice = rig.engine.play(looping_tone(300), {.position = Vec3{-3, 0, 0}});
    const auto fly = [&](float from) {
      return rig.run(0.5,
                     [&](double time) { rig.engine.set_position(voice, {from + 4 * static_cast<float>(time), 0, 0}); });
    };
    EXPECT_GT(balance(fly(-3)), 0.2);
    const Take crossing = fly(-1), after = fly(1);
    for (const Take* take : {&crossing, &after}) {
      // The tone itself has up to 0.0001.
      EXPECT_LT(largest_kink(take->left()), 3e-4);
      const auto frame_db = [&](std::size_t at) { return rms_db(std::span{take->interleaved}.subspan(at, 1600)); };
      for (std::size_t at = 0; at + 3200 <= take->interleaved.size(); at += 1600)
        EXPECT_NEAR(frame_db(at + 1600), frame_db(at),
                    mode == OutputMode::stereo ? 0.6 : 1);  // The other hears it 0.8 dB louder.
    }
    EXPECT_LT(balance(fly(3)), -0.2);
  }
}

TEST(SplitScreen, TheBudgetGoesByAllAndALeaversSoundsGoBack) {
  Rig rig{{.voices = 1}};
  rig.engine.listener_at(1).set({.position = {500, 0, 0}});
  rig.engine.play(looping_tone(300), {.position = Vec3{0, 0, -9}});
  rig.engine.play(looping_tone(700), {.position = Vec3{500, 0, -2}});
  EXPECT_NEAR(dominant_hz(rig.run(0.2).left()), 700, 2);
  rig.engine.set_listener_count(1);
  rig.run(0.1);
  EXPECT_NEAR(dominant_hz(rig.run(0.2).left()), 300, 2);
  rig.engine.listener_at(4).set({});
  EXPECT_EQ(rig.engine.listener_count(), 1U);
  EXPECT_EQ(rig.log.size(), 1U);
}

TEST(SplitScreen, EachPlayerHasTheirOwnCaptionsMarksAndPings) {
  Rig rig;
  std::array<Access, 3> screens{Access{rig.engine}, Access{rig.engine}, Access{rig.engine}};
  for (std::size_t i = 0; i < screens.size(); ++i) {
    screens[i].set_listener(i);
    rig.engine.listener_at(i).set({.position = {std::array{-2.0F, 9.0F, 900.0F}[i], 0, 0}});
  }
  rig.engine.play(looping_noise(), {.position = Vec3{}, .caption = "Radio"});
  ping(rig.engine, {.directions = 1, .listener = 2});
  for (int frame = 0; frame < 8; ++frame) {
    rig.run(1.0 / 60);
    for (Access& screen : screens) screen.update(1.0 / 60);
  }
  const std::array lines{"Radio (right)", "Radio (left)", "Ping"};
  for (std::size_t i = 0; i < screens.size(); ++i) {
    ASSERT_EQ(screens[i].captions().size(), 1U) << i;
    EXPECT_EQ(screens[i].captions()[0], lines[i]);
    EXPECT_EQ(screens[i].marks().size(), 1U);
  }
  EXPECT_NEAR(rig.engine.listener_at(1).cues()[0].distance, 9, 1e-3);
}

TEST(SplitScreen, ASoundGoesToAFarPlayerInTheOpenRatherThanANearOneBehindAWall) {
  const auto heard = [](std::vector<Vec3> players) {
    HutRig rig;
    for (std::size_t i = 0; i < players.size(); ++i) rig.engine.listener_at(i).set({.position = players[i]});
    rig.engine.play(looping_noise(), {.position = Vec3{-5, 0, 0}});
    return std::array{rig.run(0.05), rig.run(0.5)};
  };
  const auto together = heard({{-2, 0, 0}, {-12, 0, 0}}), alone = heard({{-12, 0, 0}});
  for (const int part : {0, 1}) {
    EXPECT_NEAR(db(together[part].level() / alone[part].level()), 0, 1.5);
    EXPECT_GT(balance(together[part]), 0.5);
  }
}

TEST(SplitScreen, ANewSoundsCurvesGoByThePlayerWhoHearsIt) {
  // The first player is nearer, but in the hut.
  for (const Vec3 first : {Vec3{-2, 0, 0}, Vec3{60, 0, 0}}) {
    HutRig rig;
    rig.engine.listener_at(0).set({.position = first});
    rig.engine.listener_at(1).set({.position = {-12, 0, 0}});
    const SoundCurves curves{.blend = {{Parameter::distance, {{10, 1}, {20, 0}}}},
                             .pitch = {{Parameter::distance, {{0, 0}, {7, 1}, {70, 10}}}}};
    rig.engine.play(looping_tone(1200).with({.curves = curves}), {.position = Vec3{-5, 0, 0}});
    EXPECT_NEAR(dominant_hz(rig.run(1.0 / 60).right()), 1200, 20) << first.x;
  }
}

/// The players are not equally far off, so this tells which of them has a sound.
float loss_with_distance(const Engine& engine, Voice voice) {
  const auto stages = engine.inspect(voice).stages;
  return std::ranges::find(stages, "distance", &VoiceInfo::Stage::name)->gain_db;
}

TEST(SplitScreen, EachOfFourPlayersInAHouseHearsTheirSoundsAsTheyWouldAlone) {
  for (const std::uint64_t seed : {1, 2, 3, 4, 5, 6, 7, 8}) {
    const House house{seed};
    Random random{seed};
    std::array<Rig, 5> rigs;
    Rig& together = rigs.back();
    const auto level = house.geometry();
    for (std::size_t i = 0; i < 4; ++i) {
      const Vec3 ears = house.point_in(corner_rooms[i], random, 1.7F);
      together.engine.listener_at(i).set({.position = ears});
      rigs[i].engine.set_listener({.position = ears});
    }
    for (Rig& rig : rigs) rig.engine.set_geometry(level);
    // Each sound has a category of its own, whose meter has its reverb too.
    const auto category = [](std::size_t room) { return Category{"room" + std::to_string(room)}; };
    std::array<std::array<Voice, 5>, 9> voices;
    for (std::size_t room = 0; room < 9; ++room) {
      const Vec3 source = house.point_in(room, random, 1.2F);
      for (std::size_t i = 0; i < rigs.size(); ++i)
        voices[room][i] =
            rigs[i].engine.play(looping_noise(), {.position = source, .volume = 0.1F, .category = category(room)});
    }
    for (Rig& rig : rigs) rig.run(2.5);
    for (std::size_t room = 0; room < 9; ++room) {
      SCOPED_TRACE(testing::Message{} << "house " << seed << ", room " << room);
      const auto level_db = [&](std::size_t i) { return db(rigs[i].engine.level(category(room)).rms); };
      const auto loss = [&](std::size_t i) { return loss_with_distance(rigs[i].engine, voices[room][i]); };
      constexpr std::array<std::size_t, 4> players{0, 1, 2, 3};
      const std::size_t has_it =
          std::ranges::min(players, {}, [&](std::size_t i) { return std::abs(loss(i) - loss(4)); });
      EXPECT_NEAR(level_db(4), level_db(has_it), 1.5);
      // Between two players, who hears a sound best depends a little on how bright it is.
      const bool has_player = std::ranges::count(corner_rooms, room) > 0;
      EXPECT_NEAR(level_db(4), level_db(std::ranges::max(players, {}, level_db)), has_player ? 1.5 : 2.5);
    }
  }
}

TEST(SplitScreen, NoSoundInAHouseFluttersBetweenPlayersWhoStandStill) {
  for (std::uint64_t seed = 1; seed <= 16; ++seed) {
    const House house{seed};
    Random random{seed};
    Rig rig;
    rig.engine.acoustics().set_settings({.reverb = seed % 2 == 1});
    for (std::size_t i = 0; i < 4; ++i)
      rig.engine.listener_at(i).set({.position = house.point_in(corner_rooms[i], random, 1.7F)});
    rig.engine.set_geometry(house.geometry());
    std::array<Voice, 9> voices;
    for (std::size_t room = 0; room < 9; ++room)
      voices[room] = rig.engine.play(looping_hum(), {.position = house.point_in(room, random, 1.2F)});
    rig.run(1);
    std::array<std::vector<float>, 9> losses;
    rig.run(2, [&](double) {
      for (std::size_t room = 0; room < 9; ++room) {
        const float loss = loss_with_distance(rig.engine, voices[room]);
        if (losses[room].empty() || std::abs(loss - losses[room].back()) > 0.5F) losses[room].push_back(loss);
      }
    });
    for (std::size_t room = 0; room < 9; ++room) EXPECT_LE(losses[room].size(), 3U) << seed << ' ' << room;
  }
}

TEST(SplitScreen, EachPlayerHasTheirOwnRoom) {
  HutRig rig;
  rig.engine.listener_at(0).set({.position = {30, 0, 0}});
  rig.engine.listener_at(1).set({});
  rig.run(0.5);
  EXPECT_LT(rig.engine.listener_at(0).room().enclosure, 0.6);
  EXPECT_GT(rig.engine.listener_at(1).room().enclosure, 0.9);
}

}  // namespace
}  // namespace knell::test
