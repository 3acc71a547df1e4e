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

}  // namespace knell::test
