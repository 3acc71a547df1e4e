#include <gtest/gtest.h>

#include <cstdio>

#include "acoustics/level.hpp"
#include "levels.hpp"
#include "support/house.hpp"

namespace knell::test {
namespace {

constexpr Vec3 west_ears{-3, 1.5F, -2}, east_sound{3.2F, 1.5F, -2};

/// A sheet with no thickness, a little larger than the gap.
MeshShape sheet_across(const House::Door& door) {
  MeshBox sheet{door.gap.min - Vec3{0.05F, 0.05F, 0.05F}, door.gap.max + Vec3{0.05F, 0.05F, 0.05F}, Material::stone};
  float Vec3::* const through = door.rooms[1] == door.rooms[0] + 1 ? &Vec3::x : &Vec3::z;
  sheet.min.*through = sheet.max.*through = (sheet.min.*through + sheet.max.*through) / 2;
  return hollow({sheet});
}

MeshShape sheets_round_room(const House& house, std::size_t room) {
  MeshShape sheets;
  for (const House::Door& door : house.doors()) {
    if (door.rooms[0] != room && door.rooms[1] != room) continue;
    std::ranges::copy(sheet_across(door).triangles, std::back_inserter(sheets.triangles));
  }
  return sheets;
}

std::size_t count_ways(AcousticRig& rig, std::size_t most_audible = 4096) {
  std::vector<AcousticSource> sources = rig.sources;
  std::ranges::sort(sources, std::greater{}, &AcousticSource::audibility);
  sources.resize(std::min(most_audible, sources.size()));
  return static_cast<std::size_t>(std::ranges::count_if(
      sources, [&](const AcousticSource& source) { return rig.path_of(source.index).has_value(); }));
}

/// A listener in one room of a house, and 256 sounds in the others.
void fill_other_rooms(AcousticRig& rig, const House& house, std::size_t room, Random& random) {
  for (int i = 0; i < 256; ++i) {
    const std::size_t other = (room + 1 + random.below(8)) % 9;
    rig.add(house.point_in(other, random, random.uniform(0.3F, 2)));
  }
}

TEST(Doors, AHiddenSoundComesFromTheDoorAsFarAwayAsTheWholeWay) {
  for (const Host host : all_hosts) {
    AcousticRig rig{level_on(host, two_rooms()), west_ears};
    rig.add(east_sound);
    rig.update();
    const float length = 2 * std::hypot(3.0F, 3.55F) + 0.2F;
    const Arrival& arrival = rig.arrivals[0];
    EXPECT_NEAR(arrival.distance, length, 0.2);
    EXPECT_LT(distance(arrival.position, {0, 1.5F, 1.55F}), 0.35);
    EXPECT_LT(arrival.bands[5], arrival.bands[1] / 3);
    EXPECT_FALSE(arrival.muffled);
    const Propagation found = rig.propagation(0);
    EXPECT_NEAR(found.transmission, std::pow(0.1, 0.2 / 0.3), 0.002);
    EXPECT_LT(degrees_between(found.path->direction, {3, 0, 3.55F}), 2);
  }
}

TEST(Doors, BendsLieOnTheJambWhateverTheSeed) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    AcousticRig rig{solid_level(two_rooms()), west_ears, {}, seed};
    rig.add(east_sound);
    rig.update();
    const Path path = rig.path_of(0).value();
    for (const Vec3 bend : path.points) EXPECT_LT(distance(bend, {0.1F, 1.5F, 1.55F}), 0.4) << seed;
  }
}

TEST(Doors, WalkingPastIsSmoothAndNeverQuieterThanTheWall) {
  for (const Material material : {Material::stone, Material::wood}) {
    AcousticRig rig{solid_level(shell({-6, 0, -8}, {6, 3, 8}) + partition(2, 8, 3, material)), {-1.5F, 1.5F, -7}};
    rig.add({2, 1.5F, -2});
    rig.update();
    for (; rig.listener.position.z < 7; rig.listener.position.z += 0.023F) {
      const float level = rig.level(0);
      const Vec3 direction = rig.arrivals[0].position - rig.listener.position;
      rig.update();
      const Vec3 line = rig.sources[0].position - rig.listener.position;
      const float through_wall = std::pow(MaterialTable{}[material].transmission, 0.2F * length(line) / line.x / 0.3F);
      ASSERT_GT(rig.level(0) * length(line), 0.9F * through_wall);
      ASSERT_LT(std::abs(db_from_gain(rig.level(0) / level)), 0.5) << rig.listener.position.z;
      ASSERT_LT(degrees_between(direction, rig.arrivals[0].position - rig.listener.position), 5);
    }
  }
}

TEST(Doors, ASoundOnTheFloorOrInAWallStillHasItsWay) {
  for (const Host host : all_hosts) {
    AcousticRig rig{level_on(host, two_rooms()), west_ears};
    for (const Vec3 place : {Vec3{3, 0, -2}, Vec3{3, -0.03F, -2}, Vec3{6.03F, 1, -3}, Vec3{0.17F, 1, -2}})
      rig.add(place);
    for (int i = 0; i < 10; ++i) {
      rig.run(0.2F);
      EXPECT_EQ(count_ways(rig), 4U);
    }
  }
}

TEST(Doors, WaysRunThroughLongWindingCorridors) {
  Boxes maze = shell({0, 0, 0}, {16, 2.5F, 12});
  for (int i = 1; i < 8; ++i) {
    const float x = 2 * static_cast<float>(i), z = i % 2 == 0 ? 1.2F : 0;
    maze.push_back({{x, 0, z}, {x + 0.2F, 2.5F, z + 10.8F}, Material::stone});
  }
  AcousticRig rig{solid_level(maze), {1, 1.5F, 1}};
  rig.add({15, 1.5F, 1});
  rig.run(1.5F);
  const double length = std::hypot(1, 9.8) + 6 * std::hypot(1.8, 9.6) + 7 * 0.2 + std::hypot(0.8, 9.8);
  ASSERT_TRUE(rig.path_of(0));
  EXPECT_NEAR(rig.path_of(0)->length / length, 1, 0.03);
}

TEST(Doors, OutdoorsAWayGoesOverAWallOrInAtAWindow) {
  AcousticRig garden{solid_level({ground(), {{0, 0, -60}, {0.3F, 4, 60}, Material::stone}}), {-20, 1.7F, 0}};
  garden.add({25, 1, 10});
  garden.run(1.5F);
  ASSERT_TRUE(garden.path_of(0));
  EXPECT_NEAR(garden.path_of(0)->length, std::hypot(std::hypot(20, 2.3) + 0.3 + std::hypot(24.7, 3), 10), 0.4);

  Boxes hut =
      shell({0.2F, 0, -3}, {5, 3, 3}) + partition(1, 3.2F, 3) + Boxes{ground(), {{0, 0, 0.5F}, {0.2F, 1.2F, 1.5F}}};
  hut.erase(hut.begin());
  for (const Vec3 ears : {Vec3{-35, 1.7F, -20}, Vec3{30, 1.7F, 0}}) {
    AcousticRig street{solid_level(hut), ears};
    street.add({3, 1, -2});
    street.run(1.5F);
    ASSERT_TRUE(street.path_of(0));
    EXPECT_LT(distance(street.path_of(0)->points.back(), {0.1F, 1.6F, 1}), 0.8);
  }
}

TEST(Doors, AWindowThatFacesAwayIsFoundAtTheStartFromEitherSide) {
  Boxes hut =
      shell({0.2F, 0, -3}, {6, 3, 3}) + partition(0.4F, 3.2F, 3) + Boxes{ground(), {{0, 0, -0.1F}, {0.2F, 1.3F, 0.9F}}};
  hut.erase(hut.begin());
  const Vec3 inside{4, 1, 1}, outside{19, 1.5F, 0};
  const double shortest = std::hypot(12.8, 1.7) + 6.2 + 1.1 + 0.2 + std::hypot(3.8, 1.1);  // Over the roof.
  for (const auto& [ears, sound] : {std::pair{inside, outside}, std::pair{outside, inside}}) {
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
      AcousticRig rig{solid_level(hut), ears, {}, seed};
      rig.add(sound);
      rig.update();
      EXPECT_TRUE(rig.path_of(0)) << seed;
      rig.run(1.5F);
      EXPECT_NEAR(rig.path_of(0).value().length / shortest, 1, 0.1) << seed;
    }
  }
}

TEST(Doors, ASoundOnTheFarFaceOfAWallHasItsWayAndItsRoom) {
  for (const Host host : all_hosts) {
    for (const float x : {0.2F, 0.17F}) {
      AcousticRig garden{level_on(host, {ground(), {{0, 0, -5}, {0.2F, 3, 5}}}), {-5, 1.5F, 0}};
      garden.add({x, 1, 0});
      garden.update();
      EXPECT_NEAR(garden.path_of(0).value_or(Path{}).length, std::hypot(5, 1.5) + 0.2 + 2, 0.3);

      AcousticRig sealed{level_on(host, two_rooms() + Boxes{door_leaf}), west_ears};
      sealed.add({x, 1, -2});
      sealed.add(east_sound);
      sealed.update();
      EXPECT_FALSE(sealed.path_of(0));
      EXPECT_NEAR(sealed.propagation(0).room.rt60[3] / sealed.propagation(1).room.rt60[3], 1, 0.05);
    }
  }
}

TEST(Doors, OverAGardenWallIsFoundAtOnceWhateverTheSeed) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    AcousticRig rig{solid_level({ground(), {{0, 0, -5}, {0.2F, 3, 5}}}), {-5, 1.5F, 0}, {}, seed};
    rig.add({3, 1, 0});
    rig.update();
    EXPECT_NEAR(rig.path_of(0).value().length, std::hypot(5, 1.5) + 0.2 + std::hypot(2.8, 2), 0.3) << seed;
  }
}

TEST(Doors, ANewSoundInAHutNotYetExploredHasItsWayAtOnce) {
  Boxes hut = shell({0.2F, 0, -3}, {6, 3, 3}) + partition(2, 3.2F, 3) + Boxes{ground()};
  hut.erase(hut.begin());
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    AcousticRig rig{solid_level(hut), {-5, 1.5F, -3}, {}, seed};
    rig.run(0.2F);
    rig.add({3, 1.5F, -2});
    rig.update();
    EXPECT_TRUE(rig.path_of(0)) << seed;
  }
}

TEST(Doors, AWayThatGrazesAWallLeavesNoTrailOfBends) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    AcousticRig rig{
        solid_level(shell({-9, 0, -3}, {9, 3, 30}) + Boxes{{{0, 0, -3}, {0.2F, 3, 25}}}), {-1, 1.5F, 0}, {}, seed};
    rig.add({6, 1.5F, 0});
    rig.run(0.5F);
    EXPECT_LE(rig.path_of(0).value().points.size(), 3U) << seed;
  }
}

TEST(Doors, ClosingCutsEveryWayInHalfASecondAndNothingGetsLouderOrLeaks) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const House house{seed};
    Random random{seed};
    const auto level = house.geometry();
    const std::size_t room = seed % 9;
    AcousticRig rig{level, house.point_in(room, random, 1.7F)};
    fill_other_rooms(rig, house, room, random);
    rig.run(1.5F);
    ASSERT_EQ(count_ways(rig), 256U);
    std::vector<float> open_levels(256);
    for (std::size_t i = 0; i < 256; ++i) open_levels[i] = rig.level(i);
    ASSERT_TRUE(level->add(sheets_round_room(house, room), house.placement()));
    for (int update = 1; update <= 150; ++update) {
      rig.update();
      for (std::size_t i = 0; i < 256; ++i) ASSERT_LE(rig.level(i), open_levels[i] * 1.05F) << seed << ' ' << update;
      ASSERT_TRUE(update < 24 || count_ways(rig) == 0) << seed << ' ' << update;
    }
  }
}

TEST(Doors, ClosingOneOfTwoNeverMakesASoundLouder) {
  // The far door's way is longer but bends less, which for a sound that does not fade would be louder.
  const auto level =
      solid_level(shell({-20, 0, -3}, {20, 3, 9}) + Boxes{{{0, 0, -2}, {0.2F, 3, 8}}, {{-19, 0, -1}, {0, 3, -0.8F}}});
  AcousticRig rig{level, {-2, 1.5F, 0}};
  rig.sources[rig.add({2, 1.5F, 6})].curve.falloff = Falloff::none;
  rig.run(1);
  const float open_level = rig.level(0), open_length = rig.path_of(0)->length;
  ASSERT_TRUE(level->add(MeshShape{.boxes = {{{0, 0, 8}, {0.2F, 3, 9}}}}));
  for (int update = 0; update < 120; ++update) {
    rig.update();
    ASSERT_LE(rig.level(0), open_level * 1.01F);
  }
  EXPECT_GT(rig.path_of(0).value().length, open_length + 20);
}

TEST(Doors, OpeningIsFoundInHalfASecondForTheMostAudibleAndSoonForAll) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const House house{seed};
    Random random{seed};
    const auto level = house.geometry();
    const std::size_t room = seed % 9;
    const PieceId doors = *level->add(sheets_round_room(house, room), house.placement());
    AcousticRig rig{level, house.point_in(room, random, 1.7F)};
    fill_other_rooms(rig, house, room, random);
    rig.run(1.5F);
    ASSERT_EQ(count_ways(rig), 0U);
    level->remove(doors);
    rig.run(0.5F);
    EXPECT_EQ(count_ways(rig, 32), 32U) << seed;
    rig.run(1);
    EXPECT_EQ(count_ways(rig), 256U) << seed;
  }
}

/// When it is open, the shortest way of all is through the crack at its hinge.
void swing_door(std::uint64_t seed) {
  const auto level = solid_level(two_rooms());
  const Vec3 hinge{-0.03F, 0, 1.5F};
  const auto ajar = [&](float radians) { return Placement::turned({0, 1, 0}, -radians, hinge); };
  const PieceId leaf =
      *level->add(MeshShape{.boxes = {{{-0.02F, 0, 0}, {0.03F, 2.2F, 1}, Material::wood}}}, ajar(1.5F));
  AcousticRig rig{level, west_ears, {}, seed};
  rig.add(east_sound);
  for (int cycle = 0; cycle < 6; ++cycle) {
    const bool closes = cycle % 2 == 0;
    for (float share = 0; share < 1; share += 0.03F) {
      level->move(leaf, ajar(1.5F * (closes ? 1 - share : share)));
      rig.update();
    }
    level->move(leaf, ajar(closes ? 0 : 1.5F));
    rig.run(0.5F);
    EXPECT_EQ(rig.arrivals[0].muffled, closes) << seed << ' ' << cycle;
    EXPECT_EQ(count_ways(rig), closes ? 0U : 1U) << seed << ' ' << cycle;
  }
}

TEST(Doors, ASwingingDoorCutsAndRestoresTheWay) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) swing_door(seed);
}

/// Decibels by which a sound in the next room is louder than through the wall alone, each of so many times that a leaf
/// hangs so far off the wall and so far open. An open doorway gives 7.
std::vector<float> gains_past_leaf(float gap, float radians, std::uint64_t count) {
  std::vector<float> gains;
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    Random random{seed};
    Vec3 ears{random.uniform(-5, -2), random.uniform(1, 1.8F), random.uniform(-3, 0)};
    Vec3 sound{random.uniform(2, 5), random.uniform(0.5F, 1.8F), random.uniform(-3, 0)};
    if (seed % 2 == 0) std::swap(ears, sound);
    const auto heard_past = [&](const MeshBox& leaf, const Placement& placement) {
      const auto level = solid_level(two_rooms());
      EXPECT_TRUE(level->add(MeshShape{.boxes = {leaf}}, placement));
      AcousticRig rig{level, ears, {}, seed};
      rig.face().set_settings({.reverb = false, .echoes = false});
      rig.add(sound);
      rig.run(0.7F);
      return rig.first_db(0);
    };
    gains.push_back(heard_past({{-0.02F, 0, 0}, {0.03F, 2.2F, 1}, Material::wood},
                               Placement::turned({0, 1, 0}, -radians, {-gap, 0, 1.5F})) -
                    heard_past(door_leaf, {}));
  }
  return gains;
}

TEST(Doors, AnOpenDoorIsOpenWhateverTheGapAtItsHinge) {
  for (const float gap : {0.01F, 0.06F, 0.12F, 0.25F}) {
    for (const float radians : {0.8F, 1.5F})
      EXPECT_GT(std::ranges::min(gains_past_leaf(gap, radians, 6)), 6) << gap << ' ' << radians;
  }
}

TEST(Doors, ADoorThatIsBarelyOpenIsNotHeardAsOpen) {
  for (const float gap : {0.01F, 0.12F}) EXPECT_LT(std::ranges::max(gains_past_leaf(gap, 0.1F, 10)), 3.5) << gap;
}

TEST(Doors, TheCrackBetweenALiftAndItsShaftPassesNothing) {
  const Boxes shaft = shell({-1.1F, 0, -1.1F}, {1.1F, 9, 1.1F}), room = shell({-4, 0, -8}, {4, 3, -1.3F});
  // The shaft's front wall starts at the lintel of the room's door.
  Boxes building = Boxes{shaft.begin(), shaft.end() - 2} + Boxes{room.begin(), room.end() - 1} +
                   Boxes{shaft.back(),
                         {{-4.2F, 2.2F, -1.3F}, {4.2F, 9, -1.1F}},
                         {{-4.2F, 0, -1.3F}, {-0.7F, 2.2F, -1.1F}},
                         {{0.7F, 0, -1.3F}, {4.2F, 2.2F, -1.1F}}};
  const MeshShape floor = hollow({{{-1.09F, 0, -1.09F}, {1.09F, 0, 1.09F}}});
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const auto level = solid_level(building);
    const PieceId lift = *level->add(floor);
    AcousticRig rig{level, {}, {}, seed};
    rig.add({-1, 1, -4.5F});
    for (float height = 0.5F; height < 4; height += 0.025F) {
      level->move(lift, {.position = {0, height, 0}});
      rig.listener.position = {0, height + 1.7F, 0};
      rig.update();
      ASSERT_TRUE(height > 1.5F || rig.path_of(0)) << seed << ' ' << height;
      ASSERT_TRUE(height < 2.8F || !rig.path_of(0)) << seed << ' ' << height;
    }
  }
}

TEST(Doors, ADoorThatShutsOnACellEndsIt) {
  const auto geometry = solid_level(two_rooms());
  const acoustics::Surfaces surfaces{MaterialTable{}};
  const auto level = std::make_unique<acoustics::Level>(geometry.get(), surfaces, Space{}, 1);
  const auto cells_after_learning_at = [&](Vec3 place, double now) {
    level->begin_update(now, {});
    level->learn();
    return level->graph.within(place, 0.05F, acoustics::AirGraph::Kinds::cells).size();
  };
  level->rays.allow(acoustics::RayCaster::unlimited);
  const Vec3 in_doorway = level->graph.position(level->cells.place({0.1F, 1, 2})[0].cell);
  ASSERT_EQ(cells_after_learning_at(in_doorway, 0), 1U);
  ASSERT_TRUE(geometry->add(MeshShape{.boxes = {door_leaf}}));
  EXPECT_EQ(cells_after_learning_at(in_doorway, 1), 0U) << "it would join the two rooms' reverb";
}

TEST(Doors, NothingLeaksThroughASheetThatCanBeMetFromOneSideOnly) {
  const MeshShape inward = hollow({{{0, 0, -3}, {5, 3, 3}}});
  MeshShape outward = inward;
  for (MeshTriangle& triangle : outward.triangles) std::swap(triangle.corners[0], triangle.corners[1]);
  for (const MeshShape& shape : {inward, outward}) {
    for (const bool listens_inside : {false, true}) {
      AcousticRig rig{std::make_shared<FrontFacesOnly>(level_of(shape)), {listens_inside ? 2.0F : -4.0F, 1.5F, 0}};
      for (float z = -2; z < 2; z += 0.5F) rig.add({listens_inside ? -2.0F : 2.0F, 1, z});
      for (int update = 0; update < 200; ++update) {
        rig.listener.position.z += 0.01F;
        rig.update();
        ASSERT_EQ(count_ways(rig), 0U) << update;
      }
    }
  }
}

TEST(Doors, TheFirstQuestionFindsNoWayThroughSuchASheet) {
  const auto room = std::make_shared<FrontFacesOnly>(level_of(hollow({{{0, 0, -3}, {5, 3, 3}}})));
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    Random random{seed};
    const Vec3 outside{random.uniform(-6, -1), 1.5F, random.uniform(-5, 5)};
    AcousticRig rig{room, {random.uniform(0.5F, 4.5F), 1, random.uniform(-2.5F, 2.5F)}, {}, seed};
    rig.update();
    EXPECT_FALSE(rig.face().hear(outside).round_corner) << seed;
  }
}

}  // namespace
}  // namespace knell::test
