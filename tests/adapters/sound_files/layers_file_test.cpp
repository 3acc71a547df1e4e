#include <gtest/gtest.h>

#include "knell/sound_file.hpp"

namespace knell::test {
namespace {

Result<SoundDesc> parse_keys(const std::string& keys) {
  return parse_sound_desc(R"({"format": 1, )" + keys + "}", "a.sound.json");
}

TEST(LayersFile, IsWrittenAsItWasRead) {
  const Result<SoundDesc> desc = parse_keys(R"("repeat": [0.1, 0.3], "scatter": 4, "bpm": 128, "beats_per_bar": 3,
    "markers": [{"time": 1, "name": "drop"}, {"time": 2, "caption": "Halt!"}, {"time": 3, "caption": ""}],
    "layers": [{"zzfx": {}, "trim": [0.01, 0.6], "delay": 0.1, "fade_in": 0.2, "fade_out": 0.3, "loop_crossfade": 0.1,
                "volume_db": {"rpm": [[0, -6], [1, 0]], "load": [[0, 3]]}, "High_Pass": 80},
               {"impact": "wood", "on_release": true, "lowPass": {"indoors": [[0, 12000], [1, 3000]]}}])");
  ASSERT_TRUE(desc) << desc.error().message;
  const std::vector<SoundDesc>& layers = std::get<LayersSource>(desc->source).layers;
  EXPECT_EQ(layers[0].settings.curves.volume_db, (Curves{{"rpm", {{0, -6}, {1, 0}}}, {"load", {{0, 3}}}}));
  EXPECT_EQ(layers[0].settings.trim, (Interval{0.01, 0.6}));
  EXPECT_EQ(*parse_sound_desc(write_sound_desc(*desc), "b.sound.json"), *desc);
}

TEST(LayersFile, TheWholeTakesWhatIsOneForAVoiceFromItsLayers) {
  const SoundSettings whole = make_sound(*parse_keys(R"("layers": [
    {"zzfx": {}, "max_distance": 20, "volume_db": -6}, {"zzfx": {}, "max_distance": 500, "category": "music"}])"))
                                  .settings();
  EXPECT_EQ(whole.max_distance, 500);
  EXPECT_EQ(whole.category, Category::music);
  EXPECT_EQ(whole.volume_db, 0);
}

TEST(LayersFile, ErrorsNameThePlace) {
  const std::pair<std::string, std::string> cases[]{
      {R"("layers": [])", "layers: there are no layers"},
      {R"("layers": [{"zzfx": {}, "blend": {"x": [[0, 2]]}}])", "layers[0].blend.x[0][1]: must be from 0 to 1"},
      {R"("zzfx": {}, "pitch": {"x": [1, 2]})", "pitch.x[0]: a curve's point is two numbers"},
      {R"("zzfx": {}, "trim": [2, 1])", "trim: the second number must not be less"},
      {R"("zzfx": {}, "markers": [{"time": 1}])", "markers[0]: a marker needs"},
  };
  for (const auto& [keys, expected] : cases) {
    const Result<SoundDesc> desc = parse_keys(keys);
    ASSERT_FALSE(desc) << keys;
    EXPECT_NE(desc.error().message.find(expected), std::string::npos) << desc.error().message;
  }
  const Status nested =
      make_sound(*parse_keys(R"("repeat": 1, "layers": [{"zzfx": {}}, {"zzfx": {}, "repeat": 1}])")).preload();
  ASSERT_FALSE(nested);
  EXPECT_NE(nested.error().message.find("its part 2, and repeats do not nest"), std::string::npos);
}

}  // namespace
}  // namespace knell::test
