#include <gtest/gtest.h>

#include <set>

#include "levels.hpp"
#include "support/house.hpp"

namespace knell::test {
namespace {

Room room_at(const Boxes& boxes, Vec3 ears = {0, 1.7F, 0}, float seconds = 1) {
  AcousticRig rig{solid_level(boxes), ears};
  rig.run(seconds);
  return rig.face().room();
}

TEST(Rooms, AHallRingsAPaddedRoomIsDryAnAlleyAnswersAndAFieldHasNoTail) {
  const Room hall = room_at(shell({-15, 0, -10}, {15, 12, 10}));
  const Room cell = room_at(shell({-1.5F, 0, -1.5F}, {1.5F, 2.5F, 1.5F}));
  const Room padded = room_at(shell({-2, 0, -2}, {2, 3, 2}, Material::padding));
  const Room alley =
      room_at({ground(), {{-3, 0, -30}, {-2, 10, 30}, Material::stone}, {{2, 0, -30}, {3, 10, 30}, Material::stone}});
  const Room field = room_at({ground(Material::grass)});
  EXPECT_GT(hall.rt60[3], 5);
  EXPECT_LT(padded.rt60[3], 0.15);
  EXPECT_LT(padded.wet, hall.wet / 8);
  EXPECT_LT(cell.wet, 0.9);
  EXPECT_GT(alley.wet, 0.05);
  EXPECT_LT(alley.wet, 0.6);
  EXPECT_LT(alley.rt60[3], 2);
  EXPECT_EQ(field.wet, 0);
  EXPECT_EQ(field.rt60, Bands{});
  EXPECT_TRUE(field.echoes.empty());

  EXPECT_EQ(hall.enclosure, 1);
  EXPECT_NEAR(field.enclosure, 0.5, 0.03);
  EXPECT_NEAR(hall.size, 4 * 30 * 20 * 12 / (2.0 * (600 + 360 + 240)), 0.5);
  EXPECT_NEAR(hall.ceiling.value(), 10.3, 1e-3);
  EXPECT_FALSE(alley.ceiling);
  EXPECT_EQ(padded.material, Material::padding);
  EXPECT_EQ(field.material, Material::grass);
  EXPECT_GT(hall.pre_delay, 3 * cell.pre_delay);
}

TEST(Rooms, AFewHutsInAFieldDoNotMakeItRing) {
  Boxes village{ground()};
  for (const float x : {-4.0F, -1.0F, 2.0F}) village.push_back({{x, 0, -7}, {x + 2, 2.5F, -5}, Material::stone});
  const Room room = room_at(village);
  EXPECT_LT(room.rt60[3], 0.5);
  EXPECT_LT(room.wet, 0.035);
}

TEST(Rooms, EachWallAndTheCeilingAnswersFromItsOwnSide) {
  const Room room = room_at(shell({-3, 0, -12}, {7, 11.2F, 5}));
  const std::array<std::pair<float, Vec3>, 5> walls{
      {{3, {-1, 0, 0}}, {5, {0, 0, 1}}, {7, {1, 0, 0}}, {9.5F, {0, 1, 0}}, {12, {0, 0, -1}}}};
  ASSERT_EQ(room.echoes.size(), walls.size());
  for (std::size_t i = 0; i < walls.size(); ++i) {
    EXPECT_NEAR(room.echoes[i].delay, 2 * walls[i].first / 343, 1e-5);
    EXPECT_LT(degrees_between(room.echoes[i].direction, walls[i].second), 1);
    EXPECT_TRUE(i == 0 || room.echoes[i].gain < room.echoes[i - 1].gain);
  }
  EXPECT_LT(room_at(shell({-3, 0, -12}, {7, 11.2F, 5}, Material::padding)).echoes.at(0).gain, room.echoes[0].gain / 2);
}

TEST(Rooms, NearWallsAndPostsGiveNoEchoAndCloseArrivalsMerge) {
  const Room room = room_at({ground(),
                             wall_at(0.8F, 1),
                             {{-50, 0, 5}, {50, 9, 6}},
                             {{-50, 0, -6}, {50, 9, -5.4F}},
                             {{-3, 0, -0.1F}, {-2.8F, 5, 0.1F}}});
  ASSERT_EQ(room.echoes.size(), 1U);
  EXPECT_NEAR(room.echoes[0].delay, 10.0 / 343, 1e-5);
}

TEST(Rooms, AWallAnswersAlongItsOwnNormalAmongThingsThatFaceOtherWays) {
  for (const float turn : {0.15F, 0.3F, 0.4F, 0.9F}) {
    const auto level = solid_level(shell({-6, 0, -12}, {9, 3, 15}));
    ASSERT_TRUE(
        level->add(MeshShape{.boxes = {{{-1, 0, -1}, {1, 3, 1}}}}, Placement::turned({0, 1, 0}, turn, {4, 0, 3})));
    AcousticRig rig{level, {0, 1.2F, 0}};
    rig.run(1);
    const std::vector<Echo> echoes = rig.face().room().echoes;
    for (const Vec3 wall : {Vec3{-6, 0, 0}, Vec3{9, 0, 0}, Vec3{0, 0, -12}, Vec3{0, 0, 15}}) {
      const auto is_its_echo = [&](const Echo& echo) {
        return degrees_between(echo.direction, wall) < 2 && std::abs(echo.delay - 2 * length(wall) / 343) < 1e-4F;
      };
      EXPECT_EQ(std::ranges::count_if(echoes, is_its_echo), 1) << turn << ' ' << length(wall);
    }
  }
}

TEST(Rooms, AnEarlyReflectionKeepsItsSlotAsTheListenerWalks) {
  AcousticRig rig{solid_level({ground(), wall_at(-9, 1)}), {0, 1.7F, 0}};
  rig.add({0, 1.7F, 3});
  rig.update();
  const EchoTap& west = rig.model.room_mix().reflections.at(static_cast<std::uint8_t>(rig.arrivals[0].reflections))[0];
  for (; rig.listener.position.x < 3.5F; rig.listener.position.x += 0.02F) {
    rig.update();
    const Vec3 image = Vec3{-16, 1.7F, 3} - rig.listener.position;
    ASSERT_GT(west.gain, 0.8 / length(image));
    ASSERT_NEAR(west.delay, (length(image) - rig.straight(rig.sources[0])) / 343, 0.001);
    ASSERT_LT(degrees_between(west.direction, image), 1);
  }
}

TEST(Rooms, EveryDoorOfARoomIsFoundAndNothingElse) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const House house{seed};
    Random random{seed};
    const std::size_t room = seed % 9;
    const Vec3 ears =
        house.placement().apply(lerp(house.room(room).min, house.room(room).max, random.uniform(0.35F, 0.65F)));
    AcousticRig rig{house.geometry(), ears};
    rig.run(1);
    std::vector<Opening> openings = rig.face().room().openings;
    for (const auto& door : house.doors()) {
      Vec3 middle = house.placement().apply(lerp(door.gap.min, door.gap.max, 0.5F));
      middle.y = ears.y;
      const auto found = std::erase_if(openings, [&](const Opening& opening) {
        return distance(opening.position, middle) < 0.4F && std::abs(opening.width - 0.9F) < 0.45F;
      });
      EXPECT_TRUE(found == 1 || (found == 0 && door.rooms[0] != room && door.rooms[1] != room)) << seed << ' ' << found;
    }
    for (const Opening& stray : openings)
      ADD_FAILURE() << seed << ": " << stray.width << " m wide at " << stray.distance;
  }
}

TEST(Rooms, ANarrowDoorFarOffIsFoundAndForgottenWhenItCloses) {
  const auto level = solid_level(booth_and_hall());
  const PieceId leaf = *level->add(MeshShape{.boxes = {door_leaf}});
  AcousticRig rig{level, {20, 1.7F, -3}};
  rig.run(1);
  EXPECT_TRUE(rig.face().room().openings.empty());
  level->move(leaf, {.position = {0, 0, 1}});
  rig.run(2);
  ASSERT_EQ(rig.face().room().openings.size(), 1U);
  EXPECT_NEAR(rig.face().room().openings[0].distance, std::hypot(19.8, 5), 0.3);
  EXPECT_LT(degrees_between(rig.face().room().openings[0].direction, {-19.8F, 0, 5}), 1);
  level->move(leaf, {});
  rig.run(0.6F);
  EXPECT_TRUE(rig.face().room().openings.empty());
}

TEST(Rooms, AHallRingsOnFromItsDoorWhenTheListenerHasLeft) {
  AcousticRig rig{solid_level(booth_and_hall()), {2, 1.7F, 2}};
  rig.add({10, 1.5F, 0});
  rig.run(0.1F);
  const RoomReverb& reverb = rig.reverb_of(0);
  const RoomReverb inside = reverb;
  rig.sources.clear();
  rig.arrivals.clear();
  for (; rig.listener.position.x > -2.5F; rig.listener.position.x -= 0.06F) {
    const float before = reverb.tail.wet;
    rig.update();
    ASSERT_LT(std::abs(db_from_gain(reverb.tail.wet / before)), 1) << rig.listener.position.x;
    ASSERT_NEAR(reverb.tail.rt60[3] / inside.tail.rt60[3], 1, 0.2) << rig.listener.position.x;
  }
  rig.run(0.4F);
  // The door fills 2.2 % of all directions, and the padding adds a little.
  EXPECT_NEAR(db_from_gain(reverb.tail.wet / inside.tail.wet), 10 * std::log10(0.025), 2.5);
  EXPECT_LT(degrees_between(reverb.direction, {2.5F, -0.6F, 0}), 12);
  EXPECT_LT(reverb.spread, 0.3);
  EXPECT_GT(inside.spread, 0.8);
}

TEST(Rooms, ASoundInAnotherRoomRingsThereAndIsHeardThroughTheSameDoor) {
  AcousticRig rig{solid_level(booth_and_hall()), {-3, 1.7F, 2}};
  rig.run(0.5F);
  rig.add({-4, 1, 0});
  rig.add({8, 1.5F, -7});
  rig.add({12, 1.5F, 2});  // In sight, through the door.
  rig.update();
  const RoomReverb& other = rig.reverb_of(1);
  EXPECT_EQ(&rig.reverb_of(2), &other);
  EXPECT_LT(rig.reverb_of(0).tail.rt60[3], other.tail.rt60[3] / 4);
  const float hall = room_at(booth_and_hall(), {12, 1.7F, 0}).rt60[3];
  EXPECT_NEAR(other.tail.rt60[3] / hall, 1, 0.15);
  EXPECT_NEAR(rig.propagation(1).room.rt60[3] / hall, 1, 0.05);
  EXPECT_LT(degrees_between(other.direction, {3, -0.65F, 0}), 9) << "from the middle of the door";
  EXPECT_LT(other.spread, 0.5) << "even padding gives a third of it back from all round";
}

TEST(Rooms, ARoomKeepsItsOwnDecayBesideALivelierOne) {
  for (const Material lining : {Material::padding, Material::carpet, Material::wood}) {
    Boxes boxes = booth_and_hall();
    for (MeshBox& box : boxes) box.material = box.material == Material::padding ? lining : box.material;
    const Vec3 inside{-3, 1.7F, 1};
    const Room shut = room_at(boxes + Boxes{{{-0.2F, 0, 1.5F}, {0, 2.2F, 2.5F}, lining}}, inside);
    // The open door absorbs as much as all the carpet does at 125 Hz.
    const auto expect_as_shut = [&](const Bands& rt60) {
      for (std::size_t band = 0; band < band_count; ++band) EXPECT_NEAR(rt60[band] / shut.rt60[band], 0.8, 0.4) << band;
    };
    AcousticRig rig{solid_level(boxes), {4, 1.7F, 2}};
    rig.add(inside);
    rig.run(2);
    expect_as_shut(rig.propagation(0).room.rt60);
    for (; rig.listener.position.x > -3; rig.listener.position.x -= 0.023F) rig.update();
    for (int i = 0; i < 5; ++i) {
      rig.run(1);
      expect_as_shut(rig.face().room().rt60);
    }
  }
}

TEST(Rooms, APaddedRoomStaysDryBesideALowHatch) {
  const Room room =
      room_at(booth_and_hall() + Boxes{{{-0.2F, 0.7F, 1.5F}, {0.2F, 2.2F, 2.5F}, Material::padding}}, {-3, 1.7F, 1});
  EXPECT_EQ(room.openings.size(), 1U);
  EXPECT_LT(room.rt60[3], 0.3);
}

TEST(Rooms, GapsBetweenPillarsAreNotDoors) {
  Boxes nave = shell({-10, 0, -15}, {10, 10, 15});
  const float empty = room_at(nave).rt60[3];
  for (float z = -14; z < 14; z += 2.8F) {
    for (const float x : {-4.0F, 3.0F}) nave.push_back({{x, 0, z}, {x + 0.8F, 10, z + 0.8F}, Material::stone});
  }
  const Room room = room_at(nave);
  EXPECT_TRUE(room.openings.empty());
  EXPECT_GT(room.rt60[3], 0.7 * empty);
}

TEST(Rooms, FourOtherRoomsRingAtOnceEachWithItsOwnDecay) {
  const std::array materials{Material::stone, Material::wood, Material::carpet, Material::dirt};
  const std::array places{Vec3{8, 0, 0}, Vec3{-8, 0, 0}, Vec3{0, 0, 8}, Vec3{0, 0, -8}};
  Boxes rooms = shell({-2, -2, -2}, {2, 2, 2}, Material::glass);
  for (std::size_t i = 0; i < 4; ++i)
    rooms = rooms + shell(places[i] - Vec3{3, 2, 3}, places[i] + Vec3{3, 2, 3}, materials[i]);
  AcousticRig rig{solid_level(rooms), {}};
  for (std::size_t i = 0; i < 8; ++i) rig.add(places[i / 2] + Vec3{2, -1, 2} * (i % 2 == 0 ? 1.0F : -1.0F));
  rig.run(1);
  std::set<const RoomReverb*> reverbs;
  for (std::size_t i = 0; i < 4; ++i) {
    const RoomReverb& other = rig.reverb_of(2 * i);
    ASSERT_TRUE(rig.late_energy(2 * i) > 0 && reverbs.insert(&other).second);
    EXPECT_NEAR(other.tail.rt60[3] / room_at(rooms, places[i], 0.1F).rt60[3], 1, 0.1);
    EXPECT_LT(degrees_between(other.direction, places[i]), 15);
  }
}

TEST(Rooms, AGameWithoutGeometrySetsOneByHand) {
  AcousticRig rig{nullptr, {}};
  rig.run(0.1F);
  EXPECT_EQ(rig.model.room_mix().reverbs[0].tail.wet, 0);
  Room room = preset_room(RoomPreset::cathedral);
  room.echoes = {{0.1F, 0.2F, {2, 0, 0}}, {NAN, NAN, {NAN, 0, 0}}};
  rig.face().set_room(room);
  rig.face().set_settings({.reverb_scale = 0.5F});
  rig.run(3);
  EXPECT_EQ(rig.model.room_mix().reverbs[0].tail.rt60, room.rt60);
  EXPECT_EQ(rig.model.room_mix().reverbs[0].tail.wet, room.wet / 2);
  EXPECT_NEAR(rig.model.room_mix().echoes[0].gain, 0.2, 1e-4);
  EXPECT_EQ(rig.model.room_mix().echoes[1].gain, 0);
  rig.face().set_room(std::nullopt);
  rig.run(3);
  EXPECT_EQ(rig.model.room_mix().reverbs[0].tail.wet, 0);
}

}  // namespace
}  // namespace knell::test
