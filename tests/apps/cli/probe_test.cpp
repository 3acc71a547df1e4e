#include <cmath>

#include "program.hpp"

namespace knell::test {
namespace {

/// Two stone rooms side by side. The wall between them has a doorway, whose wooden door shuts at 1 s.
const std::string two_rooms = R"(
    "listener": {"position": [-2, 1.5, -1]},
    "geometry": [{"box": {"min": [-5, -1, -4], "max": [5, 0, 4]}, "material": "stone"},
                 {"box": {"min": [-5, 3, -4], "max": [5, 4, 4]}, "material": "stone"},
                 {"box": {"min": [-6, 0, -4], "max": [-5, 3, 4]}, "material": "stone"},
                 {"box": {"min": [5, 0, -4], "max": [6, 3, 4]}, "material": "stone"},
                 {"box": {"min": [-5, 0, -4], "max": [5, 3, -3]}, "material": "stone"},
                 {"box": {"min": [-5, 0, 3], "max": [5, 3, 4]}, "material": "stone"},
                 {"box": {"min": [-0.15, 0, -3], "max": [0.15, 3, 1]}, "material": "stone"},
                 {"box": {"min": [-0.15, 0, 2], "max": [0.15, 3, 3]}, "material": "stone"},
                 {"name": "door", "box": {"min": [-0.03, 0, 2], "max": [0.03, 3, 3]}, "material": "wood"}],
    "emitters": [{"name": "<radio> & co", "sound": {"zzfx": {}}, "position": [2, 1.5, -1], "loop": true, "start": 0.26},
                 {"sound": {"zzfx": {}}, "start": 0.5},
                 {"name": "later", "sound": {"zzfx": {}}, "position": [-4, 1.5, -1], "start": 30}],
    "timeline": [{"time": 1, "move": "door", "by": [0, 0, -1]}])";

TEST_F(Cli, ProbeSaysHowEachHearerHearsAPointAndALine) {
  write_scene(R"("hearers": [{"name": "guard", "position": [0, 0, 500]}, {"position": [10, 0, 510]}],
    "emitters": [{"sound": {"zzfx": {}}, "position": [10, 0, 500]},
                 {"sound": {"zzfx": {}}, "along": [[-90, 0, 490], [90, 0, 490]]}])");
  const Printed found = Printed::parse(ok({"probe", "a.scene.json", "--json"}));
  const Printed point = found["emitters"][0]["heard_by"], line = found["emitters"][1]["heard_by"];
  ASSERT_EQ(point.size(), 2U);
  EXPECT_EQ(point[0]["name"].text(), "guard");
  EXPECT_NEAR(point[0]["gain_db"].number(), -20, 0.1);
  EXPECT_NEAR(point[0]["direction"][0].number(), 1, 1e-3);
  EXPECT_NEAR(point[1]["direction"][2].number(), -1, 1e-3);
  EXPECT_NEAR(line[1]["distance"].number(), 20, 1e-3);
}

TEST_F(Cli, ProbeSaysWhatTakesFromAVoice) {
  write_scene(R"("emitters": [{"sound": {"zzfx": {}, "loop": true, "volume_db": {"rpm": [[0, 0], [100, -40]]}},
                               "parameters": {"rpm": 25}}, {"sound": {"zzfx": {}}, "start": 30}])");
  const Printed found = Printed::parse(ok({"probe", "a.scene.json", "--json", "--time", "0.5"}));
  const Printed car = found["emitters"][0];
  EXPECT_EQ(car["why"].text(), "down 10 dB by its volume_db curve, with the parameter rpm at 25");
  EXPECT_EQ(car["voice"]["parameters"][0]["value"].number(), 25);
  EXPECT_EQ(car["voice"]["stages"][2]["name"].text(), "curves");
  EXPECT_NEAR(car["voice"]["stages"][2]["gain_db"].number(), -10, 0.01);
  EXPECT_TRUE(found["emitters"][1]["voice"].is_null());
}

TEST_F(Cli, ProbeGivesWallsWaysAndRoomsWhenTheFirstSoundStarts) {
  write_scene(two_rooms);
  const Printed found = Printed::parse(ok({"probe", "a.scene.json", "--json"}));
  EXPECT_EQ(found["time"].number(), 0.26);
  EXPECT_EQ(found["room"]["rt60"].size(), 7U);
  EXPECT_GT(found["room"]["rt60"][3].number(), 1);
  EXPECT_GT(found["room"]["wet"].number(), 0);
  EXPECT_NEAR(found["room"]["echoes"][0]["delay"].number(), 0.01, 0.004);

  const Printed radio = found["emitters"][0], path = radio["path"];
  EXPECT_EQ(radio["walls"][0]["material"].text(), "stone");
  EXPECT_NEAR(radio["walls"][0]["thickness"].number(), 0.3, 0.01);
  EXPECT_NEAR(radio["transmission"].number(), 0.1, 0.005);
  const double shortest = 2 * std::hypot(1.85, 2) + 0.3;
  EXPECT_NEAR(path["length"].number(), shortest, shortest / 10);
  EXPECT_NEAR(path["direction"][2].number(), 2 / std::hypot(1.85, 2), 0.15);
  EXPECT_NEAR(path["points"][0][2].number(), 1, 0.4);
  EXPECT_GT(radio["room"]["rt60"][3].number(), 1);

  EXPECT_TRUE(found["emitters"][1]["path"].is_null());
  EXPECT_EQ(found["emitters"][2]["path"]["points"].size(), 0U);
  EXPECT_NEAR(found["emitters"][2]["path"]["length"].number(), 2, 1e-3);
}

TEST_F(Cli, ProbeAtALaterTimeSeesTheDoorShut) {
  write_scene(two_rooms);
  EXPECT_TRUE(
      Printed::parse(ok({"probe", "a.scene.json", "--json", "--time", "1.5"}))["emitters"][0]["path"].is_null());
}

TEST_F(Cli, APaddedRoomWithAnOpenDoorStaysDry) {
  write_scene(R"("listener": {"position": [1.7, 1.7, 0.4]}, "geometry": [
      {"box": {"min": [-80, -1, -80], "max": [80, 0, 80]}, "material": "grass"},
      {"box": {"min": [-39, 0, -26], "max": [-16, 13, 10]}, "material": "stone"},
      {"box": {"min": [0, 0, -3.5], "max": [4, 0.02, 1.8]}, "material": "padding"},
      {"box": {"min": [-0.3, 3, -3.8], "max": [4.3, 3.3, 1.8]}, "material": "padding"},
      {"box": {"min": [-0.3, 0, -3.8], "max": [0, 3, 1.8]}, "material": "padding"},
      {"box": {"min": [4, 0, -3.8], "max": [4.3, 3, 1.8]}, "material": "padding"},
      {"box": {"min": [0, 0, -3.8], "max": [4, 3, -3.5]}, "material": "padding"},
      {"box": {"min": [0, 0, 1.5], "max": [2.7, 3, 1.8]}, "material": "padding"},
      {"box": {"min": [3.6, 0, 1.5], "max": [4, 3, 1.8]}, "material": "padding"},
      {"box": {"min": [2.7, 2.1, 1.5], "max": [3.6, 3, 1.8]}, "material": "padding"}])");
  for (const char* time : {"0.5", "2", "3.75"}) {
    const std::string found = ok({"probe", "a.scene.json", "--json", "--time", time});
    EXPECT_LT(Printed::parse(found)["room"]["rt60"][3].number(), 0.2) << time;
  }
}

TEST_F(Cli, ProbePrintsForAPersonAndDrawsAMapWithNamesAsText) {
  write_scene(two_rooms);
  EXPECT_NE(ok({"probe", "a.scene.json", "--map", "map.svg"}).find("stone, 0.30 m"), std::string::npos);
  const std::string svg = file_contents(folder / "map.svg");
  EXPECT_TRUE(svg.starts_with("<svg ") && svg.ends_with("</svg>\n"));
  EXPECT_NE(svg.find("&#60;radio&#62; &#38; co, walls -20 dB"), std::string::npos);
  EXPECT_EQ(svg.find("<radio>"), std::string::npos);
  EXPECT_EQ(svg.find("nan"), std::string::npos);

  // The door is drawn along its wall, which runs up the map.
  const std::size_t door = svg.rfind("d=\"M", svg.find("#e6b800")) + 4;
  EXPECT_NEAR(std::stod(svg.substr(door)), std::stod(svg.substr(svg.find('L', door) + 1)), 0.2);
}

TEST_F(Cli, AMapsFloorIsTheSameHoweverFinelyItIsCut) {
  const auto floor_of = [&](int strips) {
    std::string level;
    for (int strip = 0; strip < strips; ++strip) {
      const std::string left = std::to_string(2.0 * strip / strips), right = std::to_string(2.0 * (strip + 1) / strips);
      for (const std::string& corner : {left + " 0 0\n", right + " 0 0\n", right + " 0 1\n", left + " 0 1\n"})
        level += "v " + corner;
      level += "f -1 -2 -3 -4\n";
    }
    folder.write("floor.obj", level);
    write_scene(R"("listener": {"position": [0, 1.7, 0]}, "geometry": [{"mesh": "floor.obj"}])");
    ok({"probe", "a.scene.json", "--map", "map.svg"});
    const std::string svg = file_contents(folder / "map.svg");
    const std::size_t start = svg.find("d=\"M") + 3;
    return svg.substr(start, svg.find('"', start) - start);
  };
  // The map is 900 pixels for the 4 m round the listener, within a margin of 50.
  EXPECT_EQ(floor_of(1), "M500 500H950V725H500Z");
  EXPECT_EQ(floor_of(4000), "M500 500H950V725H500Z");
}

}  // namespace
}  // namespace knell::test
