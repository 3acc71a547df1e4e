#include <gtest/gtest.h>

#include "knell/scene_runner.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"

namespace knell::test {

TEST(SceneMix, IsAFileOrTheObjectItselfAndBringsItsMaterials) {
  const TempFolder folder;
  const std::string mix =
      R"({"format": 1, "categories": {"impacts": {"volume_db": -20}}, "materials": {"drum": {"base": "metal"}}})";
  folder.write("mixes/a.mix.json", mix);
  const auto scene_with = [&](const std::string& keys) {
    return parse_scene(R"({"format": 1, "duration": 0.2, "emitters": [{"sound": {"impact": "drum"}}], )" + keys + "}",
                       folder / "a.scene.json");
  };
  const auto level_db = [&](const std::string& keys) {
    const Result<Scene> scene = scene_with(keys);
    EXPECT_TRUE(scene) << scene.error().message;
    Engine engine{engine_settings(*scene)};
    Signal samples(19200);
    (*SceneRunner::create(engine, *scene))->render(samples);
    return rms_db(samples);
  };
  const double plain = level_db(R"("materials": {"drum": {"base": "metal"}})");
  EXPECT_NEAR(level_db(R"("mix": )" + mix), plain - 20, 0.05);
  EXPECT_NEAR(level_db(R"("mix": "mixes/a.mix.json")"), plain - 20, 0.05);
  EXPECT_NE(scene_with(R"("mix": "b.mix.json")").error().message.find("b.mix.json"), std::string::npos);
}

TEST(SceneMix, ASceneWithNoneClearsAnEarlierOne) {
  std::vector<std::string> log;
  Engine engine{{.log = [&](LogLevel, std::string_view message) { log.emplace_back(message); }}};
  const auto level_db = [&](const std::string& keys) {
    const std::string text =
        R"({"format": 1, "duration": 0.3, "emitters": [{"sound": "[,0,400,,1]", "category": "own"}])";
    Signal samples(28800);
    (*SceneRunner::create(engine, *parse_scene(text + keys + "}", "a.scene.json")))->render(samples);
    return rms_db(SignalView{samples}.subspan(19200));
  };
  const double plain = level_db("");
  EXPECT_NEAR(level_db(R"(, "mix": {"categories": {"own": {"volume_db": -20}}})"), plain - 20, 0.05);
  EXPECT_NEAR(level_db(""), plain, 0.05);
  EXPECT_EQ(log, std::vector<std::string>{});
}

TEST(SceneMix, BusesThatDuckEachOtherAreAnError) {
  const Result<Scene> scene = parse_scene(R"({"format": 1, "mix": {"categories": {"effects": {"duck": {"by": "music"}},
      "music": {"duck": {"by": "voice/radio"}}, "voice": {"duck": {"by": "music"}}}}})",
                                          "a.scene.json");
  ASSERT_FALSE(scene);
  EXPECT_TRUE(scene.error().message.ends_with(
      R"(mix.categories: duck: a cycle: "music" is ducked by "voice", which is ducked by "music")"))
      << scene.error().message;

  Engine engine;
  EXPECT_TRUE(engine.bus(Category::music).set({.duck = {{.by = Category::voice}}}));
  EXPECT_FALSE(engine.bus(Category::voice).set({.duck = {{.by = Category::music}}}));
}

}  // namespace knell::test
