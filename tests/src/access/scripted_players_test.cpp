#include <gtest/gtest.h>

#include <optional>

#include "knell/random.hpp"
#include "stage.hpp"

namespace knell::test {
namespace {

// A room of a random size with the player somewhere in it. The players below are never told any of this.
class UnseenRoom : public Stage {
 public:
  explicit UnseenRoom(std::uint64_t seed) {
    Random random{seed};
    half_ = {random.uniform(2.5F, 6), 1.5F, random.uniform(2.5F, 6)};
    door = {random.uniform(1 - half_.x, half_.x - 1), 0, -half_.z - 0.15F};
    position = {random.uniform(1 - half_.x, half_.x - 1), 0, random.uniform(0, half_.z - 1)};
    build(room_with_door(half_, door.x));
    turn(random.uniform(0, 360));
  }

  void turn(float degrees) {
    heading_ += degrees;
    engine.set_listener({.position = position, .forward = on_bearing(heading_)});
    run(0.1);
  }

  // It stops short of any wall.
  void walk(float metres) {
    const Ray ray{position, on_bearing(heading_), metres + 0.3F};
    RayHit hit;
    engine.geometry()->cast({&ray, 1}, {&hit, 1});
    position += ray.direction * std::clamp(hit.distance - 0.3F, 0.0F, metres);
    turn(0);
    run(0.3);
  }

  bool is_outside() const { return position.z < door.z - 0.15F; }
  float degrees_off_the_door() const {
    return std::acos(std::min(dot(on_bearing(heading_), normalized(door - position)), 1.0F)) * 180 /
           std::numbers::pi_v<float>;
  }

  Vec3 door, position;

 private:
  Vec3 half_;
  float heading_ = 0;
};

struct SpokenDoor {
  float bearing;
  int metres;
};

std::optional<SpokenDoor> door_in_words(const std::string& words) {
  float bearing = 0;
  for (const std::string way : {"ahead", "ahead to the right", "to your right", "behind to the right", "behind you",
                                "behind to the left", "to your left", "ahead to the left"}) {
    const std::string phrase = "A door " + way + ", ";
    if (const auto at = words.find(phrase); at != std::string::npos)
      return {{bearing, std::stoi(words.substr(at + phrase.size()))}};
    bearing += 45;
  }
  return {};
}

// How far each of the eight pings sounds, from its pitch in the mix alone. One with no pitch is open air.
std::vector<double> listen_to_pings(UnseenRoom& room) {
  ping(room.engine);
  const Signal mix = room.run(1.7);
  Signal both = channel(mix, 0);
  for (std::size_t i = 0; i < both.size(); ++i) both[i] += mix[2 * i + 1];
  std::vector<double> metres;
  for (int i = 0; i < 8; ++i) {
    const SignalView heard = between(both, 0.05 + 0.2 * i, 0.2 + 0.2 * i);
    const double hz = dominant_hz(heard);
    metres.push_back(fit_tone(heard, hz).sinad_db < -6 ? 100 : 0.5 * std::pow(1760 / hz, 2));
  }
  return metres;
}

void take_a_turn_by_ear(UnseenRoom& room) {
  const std::vector<double> metres = listen_to_pings(room);
  const auto farthest = std::ranges::max_element(metres);
  const std::optional<SpokenDoor> door = door_in_words(room.access.describe());
  if (*farthest < 100 && door) {
    room.turn(door->bearing);
    room.walk(static_cast<float>(door->metres) * 0.6F);
    return room.turn(15);  // So that the next pings go between the last.
  }
  room.turn(45 * static_cast<float>(farthest - metres.begin()));
  room.walk(static_cast<float>(*farthest < 100 ? *farthest / 2 : 4));
}

TEST(ScriptedPlayer, FindsTheDoorOfAnUnseenRoomByPingsAndDescriptionsAlone) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    UnseenRoom room{seed};
    int turns = 0;
    for (; turns < 5 && !room.is_outside(); ++turns) take_a_turn_by_ear(room);
    EXPECT_TRUE(room.is_outside()) << "room " << seed;
    RecordProperty("turns_in_room_" + std::to_string(seed), turns);
  }
}

TEST(ScriptedPlayer, TurnsToFaceAHiddenSoundsDoorwayByMarksAlone) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    UnseenRoom room{seed};
    const float aside = room.door.x > room.position.x ? -3.0F : 3.0F;
    room.engine.play(hiss(0.5), {.position = room.door + Vec3{aside, 0, -2}, .loop = true});
    room.run(0.5);
    for (int glance = 0; glance < 10; ++glance) {
      const std::vector<Mark> marks = room.access.marks();
      ASSERT_FALSE(marks.empty()) << "room " << seed;
      room.turn(std::clamp(marks[0].bearing, -30.0F, 30.0F));
    }
    const float half_width = std::atan(0.6F / distance(room.door, room.position)) * 180 / std::numbers::pi_v<float>;
    EXPECT_LT(room.degrees_off_the_door(), std::min(half_width, 11.0F)) << "room " << seed;
    RecordProperty("degrees_off_in_room_" + std::to_string(seed), std::to_string(room.degrees_off_the_door()));
  }
}

}  // namespace
}  // namespace knell::test
