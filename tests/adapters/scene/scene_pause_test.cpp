#include <gtest/gtest.h>

#include "knell/scene_runner.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

/// Renders two seconds of a scene whose every emitter plays `samples`, with the settings that the scene gives it.
Signal rendered(const std::string& keys, const Signal& samples) {
  Result<Scene> scene =
      parse_scene(R"({"format": 1, "duration": 2, "sounds": {"s": "[,0,9]"}, )" + keys + "}", "a.scene.json");
  EXPECT_TRUE(scene) << scene.error().message;
  for (SceneEmitter& emitter : scene->emitters) emitter.sound = mono_sound(samples, 48000, emitter.sound.settings());
  Engine engine{engine_settings(*scene)};
  Signal mix(4 * 48000);
  (*SceneRunner::create(engine, *scene))->render(mix);
  return channel(mix, 0);
}

std::vector<std::size_t> frames_that_sound(const Signal& mix) {
  std::vector<std::size_t> frames;
  for (std::size_t i = 0; i < mix.size(); ++i)
    if (mix[i] > 0.01F) frames.push_back(i);
  return frames;
}

TEST(ScenePause, PlaysInItKeepTheirPlacesAmongThoseThatWereWaiting) {
  for (const std::string paused : {"master", "effects", "gun"}) {
    std::string keys = R"("emitters": [{"name": "gun", "sound": "s", "delay": 0.3}], "timeline": [)";
    keys.append(R"({"time": 0.205, "pause": ")").append(paused).append(R"("}, {"time": 0.31, "play": "gun"}, )");
    keys.append(R"({"time": 0.42, "play": "gun"}, {"time": 1, "resume": ")").append(paused).append("\"}]");
    const auto frames = frames_that_sound(rendered(keys, {0.25F}));
    ASSERT_EQ(frames.size(), 3U) << paused;
    EXPECT_NEAR(static_cast<double>(frames[0]), 1.095 * 48000, 800) << paused;
    EXPECT_EQ(frames[1] - frames[0], 14880U) << paused;
    EXPECT_EQ(frames[2] - frames[0], 20160U) << paused;
  }
}

TEST(ScenePause, SparesACategoryWithItsOwnTime) {
  const std::string keys = R"("mix": {"categories": {"music": {"own_time": true}, "ui": {"own_time": false}}},
    "emitters": [{"sound": "s", "category": "music/menu", "start": 0.5}, {"sound": "s", "category": "ui", "start": 0.6}],
    "timeline": [{"time": 0.2, "pause": "master"}, {"time": 1, "resume": "master"}])";
  EXPECT_EQ(frames_that_sound(rendered(keys, {0.25F})), (std::vector<std::size_t>{24000, 67200}));
}

TEST(SceneSet, ThatWaitsForABarAlsoWaitsInALaterPlay) {
  const std::string keys = R"("emitters": [{"name": "calm", "sound": "s", "bpm": 240, "loop": true, "blend": 0},
      {"name": "drum", "sound": "s", "start": null, "blend": {"in": [[0, 0], [1, 1]]}}],
    "timeline": [{"time": 0.1, "set": "in", "to": 1, "on": "drum", "at_next": "bar", "of": "calm"},
                 {"time": 0.6, "play": "drum"}, {"time": 1.3, "play": "drum"}])";
  const Signal mix = rendered(keys, Signal(24000, 0.25F));
  EXPECT_EQ(peak(between(mix, 0, 1)), 0);
  EXPECT_GT(mix[48010], 0);
  EXPECT_EQ(mix[62400], 0.25F);
}

}  // namespace
}  // namespace knell::test
