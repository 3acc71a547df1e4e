// Levels that move, that stand still, and that are made as real ones are; several listeners; and hearers.

#include <gtest/gtest.h>

#include <thread>
#include <tuple>

#include "levels.hpp"
#include "support/house.hpp"
#include "traced_levels.hpp"

namespace knell::test {
namespace {

TEST(MovingRooms, AHouseThatMovesAndTurnsWithItsListenerSoundsAsAtRest) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const House house{seed};
    Random random{seed};
    const auto level = std::make_shared<MeshGeometry>();
    const PieceId piece = *level->add(MeshShape{.boxes = house.boxes()});
    const auto in_room = [&](std::size_t room) {
      return lerp(house.room(room).min, house.room(room).max, random.uniform(0.3F, 0.7F));
    };
    const Vec3 ears = in_room(4);
    const std::array places{in_room(4), in_room(1), in_room(5), in_room(6)};
    AcousticRig rig{level, ears};
    rig.model.set_unhurried(seed % 2 == 0);
    for (const Vec3 place : places) rig.add(place);
    rig.run(2.5F);
    std::vector<std::tuple<float, float, Vec3>> at_rest;
    at_rest.reserve(places.size());
    for (std::size_t i = 0; i < places.size(); ++i)
      at_rest.emplace_back(rig.total_db(i), rig.reverb_of(i).tail.rt60[3], rig.arrivals[i].position);

    const Vec3 velocity = normalized({random.uniform(-1, 1), 0.2F, 1}) * (20 * static_cast<float>(seed)),
               axis = normalized({0.2F, 1, 0});
    for (float time = AcousticRig::frame; time < 2; time += AcousticRig::frame) {
      const Placement placement = Placement::turned(axis, 0.6F * time, velocity * time);
      level->move(piece, placement);
      rig.listener.position = placement.apply(ears);
      for (std::size_t i = 0; i < places.size(); ++i) rig.sources[i].position = placement.apply(places[i]);
      rig.update();
      for (std::size_t i = 0; i < places.size(); ++i) {
        const auto& [total_db, rt60, position] = at_rest[i];
        ASSERT_NEAR(rig.total_db(i), total_db, 1) << seed << ' ' << i << ' ' << time;
        ASSERT_NEAR(rig.reverb_of(i).tail.rt60[3] / rt60, 1, 0.1) << seed << ' ' << i << ' ' << time;
        ASSERT_LT(degrees_between(rig.arrivals[i].position - rig.listener.position,
                                  placement.apply(position) - rig.listener.position),
                  5);
      }
    }
  }
}

TEST(MovingRooms, SomeoneInACarHearsItsCabinAndThroughItsOpenWindowTheTunnel) {
  struct Heard {
    float radio_db, radio_rt60, exhaust_db, exhaust_rt60, from_window;
  };
  // The car has come to `end` at 30 m/s, or is parked there.
  const auto heard_at = [](float start, float end, bool is_open) {
    Boxes cabin = shell({-1.2F, 0.5F, -0.75F}, {1.2F, 1.7F, 0.75F}, Material::carpet);
    const MeshBox side = cabin.back();
    if (is_open) {
      cabin.back().max.y = 1.1F;
      cabin = cabin + Boxes{{{side.min.x, 1.6F, side.min.z}, side.max, side.material},
                            {side.min, {-0.3F, side.max.y, side.max.z}, side.material},
                            {{0.6F, side.min.y, side.min.z}, side.max, side.material}};
    }
    const auto level = solid_level(tunnel());
    const PieceId car = *level->add(MeshShape{.boxes = cabin});
    AcousticRig rig{level, {}};
    rig.model.set_unhurried(start == end);
    rig.face().set_settings({.physical = true});
    const std::size_t radio = rig.add({}), exhaust = rig.add({});
    for (float x = start; x <= end; x += 0.5F) {
      level->move(car, {.position = {x, 0, 0}});
      rig.listener.position = {x, 1.35F, 0.3F};
      rig.sources[radio].position = {x + 0.9F, 1, -0.2F};
      rig.sources[exhaust].position = {x - 2, 0.5F, 0.3F};
      rig.update();
    }
    const RoomReverb& outside = rig.reverb_of(exhaust);
    return Heard{rig.total_db(radio), rig.face().room().rt60[3], 10 * std::log10(rig.late_energy(exhaust) + 1e-12F),
                 outside.tail.rt60[3], outside.direction.z * (1 - outside.spread)};
  };
  const Heard field = heard_at(-70, -30, true), parked = heard_at(45, 45, true), passing = heard_at(-40, 45, true);
  EXPECT_NEAR(passing.radio_db, field.radio_db, 1);
  EXPECT_NEAR(passing.radio_rt60 / field.radio_rt60, 1, 0.1);
  EXPECT_GT(passing.exhaust_db, field.exhaust_db + 4);
  EXPECT_NEAR(passing.exhaust_db, parked.exhaust_db, 2);
  EXPECT_NEAR(passing.exhaust_rt60 / parked.exhaust_rt60, 1, 0.2);
  EXPECT_GT(passing.from_window, 0.4);
  EXPECT_LT(heard_at(-40, 45, false).exhaust_db, passing.exhaust_db - 30);
}

TEST(MovingRooms, AShiftOfOriginIsSilentWhetherOrNotItIsAnnounced) {
  for (const bool is_announced : {true, false}) {
    const auto level = std::make_shared<MeshGeometry>();
    const PieceId piece = *level->add(MeshShape{.boxes = two_rooms()});
    // A bare ray cast cannot tell how it has moved.
    const std::shared_ptr<const Geometry> bare = std::make_shared<FrontFacesOnly>(level);
    AcousticRig rig{is_announced ? bare : level, {-3, 1.5F, -2}};
    rig.add({3, 1.5F, -2});
    rig.run(1);
    rig.model.set_unhurried(false);
    const float before = rig.total_db(0);
    const Vec3 offset{1000, 0, -300};
    EXPECT_FALSE(rig.model.level_has_moved_by(offset));
    level->move(piece, {.position = offset});
    EXPECT_TRUE(rig.model.level_has_moved_by(offset));
    if (is_announced) rig.model.shift_origin(offset);
    rig.listener.position += offset;
    rig.sources[0].position += offset;
    for (int update = 0; update < 40; ++update) {
      rig.update();
      ASSERT_NEAR(rig.total_db(0), before, 0.5) << update;
    }
  }
}

TEST(StillRooms, NothingWandersAndTheRaysStop) {
  const House house{3};
  Random random{3};
  AcousticRig rig{house.geometry(), house.random_point(random)};
  rig.model.set_unhurried(false);
  for (int i = 0; i < 40; ++i) rig.add(house.random_point(random));
  rig.run(2);
  std::vector<float> levels;
  levels.reserve(40);
  for (std::size_t i = 0; i < 40; ++i) levels.push_back(rig.total_db(i));
  rig.run(4);
  const std::uint64_t rays = rig.face().rays().total;
  rig.run(2);
  EXPECT_EQ(rig.face().rays().total, rays);
  for (std::size_t i = 0; i < 40; ++i) EXPECT_NEAR(rig.total_db(i), levels[i], 1) << i;
}

TEST(RealLevels, AWallInsideItsCollisionHullIsOneWall) {
  for (const Host host : all_hosts) {
    AcousticRig rig{level_on(host, {wall_at(3, 0.3F, Material::wood), wall_at(2.95F, 0.4F, Material::standard)}), {}};
    const Propagation found = rig.face().propagation({6, 0, 0});
    ASSERT_EQ(found.walls.size(), 1U);
    EXPECT_NEAR(found.transmission, 0.35, 0.005);
  }
}

TEST(RealLevels, ASoundJustUnderTerrainIsNotMuffledButOneUnderAFloorIs) {
  const auto sheet = [](float y) {
    return MeshTriangle{{{{-300, y, -300}, {300, y, -300}, {0, y, 300}}}, Material::grass};
  };
  for (const bool has_cellar : {false, true}) {
    AcousticRig rig{level_of({.triangles = {sheet(0), sheet(has_cellar ? -3 : 0)}}), {0, 1.7F, 0}};
    rig.add({20, -0.2F, 0});
    rig.update();
    EXPECT_EQ(rig.arrivals[0].muffled, has_cellar);
  }
}

TEST(RealLevels, LeavesOnlyDullASound) {
  MeshShape tree;
  for (float x = 4; x < 8; x += 0.2F)
    tree.triangles.push_back({{{{x, -9, -9}, {x, -9, 9}, {x, 9, 0}}}, Material::foliage});
  AcousticRig rig{level_of(tree), {}};
  rig.add({10, 0, 0});
  rig.update();
  // ISO 9613-2 gives 20 m of dense foliage 1 dB at 1 kHz and 3 dB at 8 kHz.
  EXPECT_NEAR(db_from_gain(rig.arrivals[0].bands[3]), -1, 0.7);
  EXPECT_NEAR(db_from_gain(rig.arrivals[0].bands[6]), -3, 1);
}

TEST(RealLevels, AHighWindowAndAHatchAreOpenings) {
  const Boxes window{{{0, 0, -4}, {0.2F, 2.1F, 4}},
                     {{0, 2.8F, -4}, {0.2F, 3, 4}},
                     {{0, 2.1F, -4}, {0.2F, 2.8F, 0}},
                     {{0, 2.1F, 1}, {0.2F, 2.8F, 4}}};
  const Boxes hatch{{{-6, 3, -4}, {-3, 3.2F, 4}},
                    {{-2, 3, -4}, {6, 3.2F, 4}},
                    {{-3, 3, -4}, {-2, 3.2F, -1}},
                    {{-3, 3, 0}, {-2, 3.2F, 4}}};
  AcousticRig rig{solid_level(shell({-6, 0, -4}, {6, 6, 4}) + window + hatch), {-3, 1.6F, 1}};
  rig.run(0.5F);
  const std::vector<Opening> openings = rig.face().room().openings;
  ASSERT_EQ(openings.size(), 2U);
  EXPECT_LT(distance(openings[0].position, {-2.5F, 3.1F, -0.5F}), 0.15);
  EXPECT_LT(distance(openings[1].position, {0.1F, 2.45F, 0.5F}), 0.15);
  EXPECT_NEAR(openings[1].width, 1, 0.05);
}

TEST(RealLevels, APlayerWhoRunsHearsEveryShotByItsDoor) {
  Boxes offices = shell({0, 0, -1}, {100, 3, 6});
  for (float x = 0; x < 100; x += 5) {
    offices = offices + Boxes{{{x, 0, 1}, {x + 2, 3, 1.2F}},
                              {{x + 2.9F, 0, 1}, {x + 5, 3, 1.2F}},
                              {{x + 2, 2.1F, 1}, {x + 2.9F, 3, 1.2F}},
                              {{x, 0, 1}, {x + 0.2F, 3, 6}}};
  }
  AcousticRig rig{solid_level(offices), {1, 1.7F, 0}};
  rig.model.set_unhurried(false);
  for (int update = 1; rig.listener.position.x < 80; ++update) {
    rig.listener.position.x += 8 * AcousticRig::frame;
    const bool shoots = update % 20 == 0;
    if (shoots) rig.add({5 * std::floor(rig.listener.position.x / 5) + 15.9F, 1.3F, 4.5F});
    rig.update();
    EXPECT_TRUE(!shoots || rig.path_of(0)) << update;
    rig.sources.clear();
    rig.arrivals.clear();
  }
}

TEST(Listeners, EachHearsAsTheyWouldAlone) {
  const House house{4};
  Random random{4};
  const auto level = house.geometry();
  std::vector<AcousticListener> listeners;
  std::vector<AcousticSource> sources;
  for (const std::size_t room : {0U, 2U, 6U, 8U}) {
    const auto who = static_cast<std::uint8_t>(listeners.size());
    listeners.push_back({house.point_in(room, random, 1.7F)});
    for (const std::size_t its_room : {room, std::size_t{4}})
      sources.push_back({.index = static_cast<std::uint32_t>(sources.size()),
                         .position = house.point_in(its_room, random, 1.2F),
                         .listener = who});
  }
  AcousticRig together{level, {}};
  together.sources = sources;
  together.arrivals.resize(sources.size());
  for (int update = 0; update < 60; ++update)
    together.model.update(AcousticRig::frame, listeners, sources, together.arrivals);
  for (std::size_t who = 0; who < 4; ++who) {
    AcousticRig alone{level, listeners[who].position};
    for (std::size_t i = 0; i < 2; ++i) alone.add(sources[2 * who + i].position);
    alone.run(1);
    for (std::size_t i = 0; i < 2; ++i)
      EXPECT_NEAR(together.total_db(2 * who + i), alone.total_db(i), 2) << who << ' ' << i;
    const auto& at_listeners = together.arrivals[2 * who].at_listeners;
    EXPECT_EQ(std::ranges::max_element(at_listeners) - at_listeners.begin(), who);
  }
}

TEST(Hearers, AgreeWithAConvergedTracerWithNoListenerAndNoUpdate) {
  std::vector<double> errors;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const House house{seed};
    Random random{seed};
    AcousticRig rig{house.geometry(), {900, 0, 0}};
    rig.face().set_settings({.physical = true});
    const Vec3 noise = house.point_in(4, random, 1);
    std::vector<Vec3> places;
    places.reserve(24);
    std::vector<Hearer> guards;
    guards.reserve(24);
    for (int i = 0; i < 24; ++i) guards.push_back({places.emplace_back(house.point_in(random.below(9), random, 1.6F))});
    std::vector<NoiseHeard> heard(guards.size());
    rig.face().heard_by({noise}, guards, heard);
    const std::vector<double> truth = traced_energies(*house.geometry(), noise, places);
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (truth[i] > 0) errors.push_back(heard[i].gain_db - 10 * std::log10(truth[i]));
    }
  }
  expect_levels_within(errors, 0.9, 1.8);
}

TEST(Hearers, HearByTheDoorUntilItShutsOnAnyThreadAndChangeNothing) {
  const auto run = [](bool asks) {
    const auto level = solid_level(two_rooms());
    AcousticRig rig{level, {-3, 1.5F, -2}};
    rig.add({3, 1.5F, 0});
    const auto ask = [&] {
      const Hearer guard{{3.2F, 1.5F, -2}};
      NoiseHeard heard;
      rig.face().heard_by({{-3, 1.5F, -2}}, {&guard, 1}, {&heard, 1});
      return heard;
    };
    std::vector<std::thread> threads;
    for (int i = 0; i < 2 && asks; ++i) threads.emplace_back([&] { EXPECT_NEAR(ask().distance, 9.5, 0.5); });
    rig.run(0.3F);
    for (std::thread& thread : threads) thread.join();
    const NoiseHeard open = asks ? ask() : NoiseHeard{};
    EXPECT_TRUE(level->add(MeshShape{.boxes = {door_leaf}}));
    if (asks) {
      EXPECT_LT(degrees_between(open.direction, {-3, 0, 3.55F}), 8);
      const NoiseHeard shut = ask();
      EXPECT_TRUE(shut.muffled && !open.muffled);
      EXPECT_LT(shut.gain_db, open.gain_db - 6);
    }
    rig.run(0.3F);
    return std::pair{rig.arrivals[0].bands, rig.late_energy(0)};
  };
  EXPECT_EQ(run(true), run(false));
}

TEST(Hearers, TheSameNoiseIsHeardAnewAfterWhateverHasChanged) {
  const auto level = solid_level(two_rooms());
  AcousticRig rig{level, {5, 1.5F, 2}};
  rig.update();
  Vec3 shift{};
  const auto ask = [&] {
    const Hearer guard{Vec3{3.2F, 1.5F, -2} + shift};
    NoiseHeard heard;
    rig.face().heard_by({Vec3{-3, 1.5F, -2} + shift}, {&guard, 1}, {&heard, 1});
    return heard;
  };
  const NoiseHeard open = ask();
  EXPECT_TRUE(rig.face().hear({-3, 1.5F, -2.5F}).round_corner);
  EXPECT_NEAR(ask().distance, open.distance, 0.2);

  const PieceId door = *level->add(MeshShape{.boxes = {door_leaf}});
  EXPECT_LT(ask().gain_db, open.gain_db - 6);
  level->remove(door);
  EXPECT_NEAR(ask().gain_db, open.gain_db, 1.5);

  MaterialTable dead;
  MaterialDesc soft = dead[Material::stone];
  soft.absorption.fill(0.9F);
  dead.set(soft);
  rig.model.set_materials(dead);
  EXPECT_LT(ask().gain_db, open.gain_db - 3);
  rig.model.set_materials({});
  EXPECT_NEAR(ask().gain_db, open.gain_db, 1.5);

  EXPECT_TRUE(level->add(MeshShape{.boxes = {door_leaf}}));
  shift = {512, 0, 0};
  level->shift_origin(shift);
  rig.model.shift_origin(shift);
  const NoiseHeard shut = ask();
  EXPECT_TRUE(shut.muffled);
  EXPECT_LT(shut.gain_db, open.gain_db - 6);
}

}  // namespace
}  // namespace knell::test
