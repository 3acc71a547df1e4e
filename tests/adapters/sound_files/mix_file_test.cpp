#include "knell/mix_file.hpp"

#include <gtest/gtest.h>

#include "knell/internal/json.hpp"
#include "knell/sound_library.hpp"
#include "support/files.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

std::string mix_of(std::string_view categories) {
  return R"({"format": 1, "categories": {)" + std::string{categories} + "}}";
}

/// The examples' folder, playing in an engine.
struct AdaptiveExample : Rig {
  SoundLibrary sounds{KNELL_SOURCE_DIR "/examples/adaptive", {.engine = &engine}};
};

}  // namespace

TEST(MixFile, EveryKeyIsRead) {
  const Result<Mix> mix = parse_mix(R"({"format": 1, "ceiling_db": -1, "parameters": ["rpm"],
    "categories": {"Voice/radio": {"volume_db": -6, "pitch": 0.5, "high_pass": 400, "drive": 4, "own_time": true,
      "low_pass": {"underwater": [[0, 20000], [1, 600]]},
      "eq": [{"shape": "high_shelf", "hz": 2000, "gain_db": 3, "q": 1}],
      "compressor": {"threshold_db": -20, "ratio": 2, "attack": 0.01, "release": 0.2, "makeup_db": 5},
      "delay": {"time": 0.1, "feedback": 0.2, "wet": 0.3},
      "duck": {"by": "ui", "depth_db": 9, "attack": 0.1, "release": 1, "threshold_db": -30}}},
    "materials": {"oil_drum": {"base": "metal"}}})",
                                    "a.mix.json");
  ASSERT_TRUE(mix) << mix.error().message;
  const BusSettings expected{-6,
                             0.5F,
                             400,
                             Curve{"underwater", {{0, 20000}, {1, 600}}},
                             4,
                             {{EqShape::high_shelf, 2000, 3, 1}},
                             BusCompressor{-20, 2, 0.01F, 0.2F, 5},
                             BusDelay{0.1F, 0.2F, 0.3F},
                             {{Category::ui, 9, 0.1F, 1, -30}},
                             true};
  BusSettings read = mix->categories.at(0).settings;
  read.low_pass.value = expected.low_pass.value;
  EXPECT_EQ(read, expected);
  EXPECT_EQ(mix->categories[0].category.name(), "voice/radio");
  EXPECT_EQ(mix->ceiling_db, -1);
  EXPECT_EQ(mix->parameters, std::vector<Parameter>{"rpm"});
  EXPECT_EQ(mix->materials.at(0).timbre, MaterialTable{}[Material::metal].timbre);
}

TEST(MixFile, AFaultIsNamedWithItsPlace) {
  std::string crowd = R"("music": {})";
  for (int i = 0; i < 60; ++i) crowd += ", \"" + std::to_string(i) + "\": {}";
  for (const auto& [categories, expected] : std::vector<std::pair<std::string, std::string>>{
           {R"("music": {"lowpass": 1})", R"(did you mean "low_pass"?)"},
           {R"("music": {"drive": 101})", "categories.music.drive: must be from 0 to 100"},
           {R"("music": {"drive": {"x": [[1, 0], [0, 1]]}})", "categories.music.drive.x: point 2 is out of order"},
           {R"("music": {"duck": {"by": "master"}})", "categories.music: duck: a cycle"},
           {R"("music": {"duck": {}})", R"("by")"},
           {R"("music": {"eq": [{}, {}, {}, {}, {}, {}, {}]})", "categories.music.eq:"},
           {R"("music": {}, "Music": {})", "twice"},
           {crowd, "categories.56: a mix has at most 64 categories"}}) {
    const Result<Mix> mix = parse_mix(mix_of(categories), "a.mix.json");
    ASSERT_FALSE(mix) << categories;
    EXPECT_TRUE(mix.error().message.starts_with("a.mix.json:1:")) << mix.error().message;
    EXPECT_NE(mix.error().message.find(expected), std::string::npos) << mix.error().message;
  }
}

TEST(LibraryMix, AnEditGlidesInAndABrokenOneKeepsTheLastGoodMix) {
  const TempFolder folder;
  Rig rig;
  SoundLibrary library{folder.path(), {.engine = &rig.engine}};
  rig.engine.play(looping_tone(100));
  Signal all = rig.run(0.1).left();
  const auto level_after = [&](const std::string& text) {
    folder.write("game.mix.json", text);
    const Signal left = rig.run(0.3, [&](double) { library.poll(); }).left();
    all.insert(all.end(), left.begin(), left.end());
    return db(peak(between(left, 0.2, 0.3)) / 0.5);
  };
  EXPECT_NEAR(level_after(mix_of(R"("effects": {"volume_db": -12})")), -12, 0.01);
  EXPECT_NEAR(level_after(mix_of(R"("effects": {"volume_db": -6,, })")), -12, 0.01);
  EXPECT_FALSE(library.status());
  ASSERT_EQ(rig.log.size(), 1U);
  EXPECT_NE(rig.log[0].find("the last good mix stays"), std::string::npos);
  EXPECT_NEAR(level_after(mix_of("")), 0, 0.01);
  EXPECT_TRUE(library.status());
  EXPECT_LT(largest_kink(all), 2 * largest_kink(sine(100, 0.1)));

  folder.write("other.mix.json", mix_of(""));
  library.reload();
  EXPECT_NE(library.status().error().message.find("holds two mixes"), std::string::npos);
}

TEST(LibraryMix, SoundsNameItsMaterialsAndFollowTheirEdits) {
  for (const bool with_engine : {true, false}) {
    const TempFolder folder;
    const auto write_mix = [&](int hz) {
      folder.write("game.mix.json", R"({"format": 1, "materials": {"bell": {"base": "metal", "mode_ratios": [1],
                                        "noise": 0, "base_hz": )" +
                                        std::to_string(hz) + "}}}");
    };
    write_mix(400);
    folder.write("props/bell.sound.json", R"({"format": 1, "impact": "bell"})");
    Engine engine;
    SoundLibrary library{folder.path(), {.engine = with_engine ? &engine : nullptr}};
    ASSERT_TRUE(library.status()) << library.status().error().message;
    const auto pitch = [&] {
      const Result<Samples> samples = library["props/bell"].samples();
      return dominant_hz(samples->interleaved, samples->rate);
    };
    const double before = pitch();
    write_mix(800);
    library.reload();
    EXPECT_NEAR(pitch() / before, 2, 0.05);
    EXPECT_EQ(engine.materials().find("bell").has_value(), with_engine);
  }
}

TEST(MixExample, TheRadioIsNarrowDucksTheMusicAndObeysTheVoiceSlider) {
  const auto heard = [](Category category, float slider) {
    AdaptiveExample game;
    game.engine.set_player_volume(Category::voice, slider);
    game.engine.play(game.sounds["radio"], {.category = category});
    Signal left = game.run(0.5).left();
    EXPECT_GT(game.engine.bus(Category::music).ducked_db(), 8);
    EXPECT_EQ(game.log, std::vector<std::string>{});
    return left;
  };
  const Signal plain = heard(Category::voice, 1), radio = heard(Category{"voice/radio"}, 1);
  const auto gain_db = [&](double low, double high) {
    return band_energy_db(radio, low, high) - band_energy_db(plain, low, high);
  };
  EXPECT_LT(gain_db(50, 150), gain_db(500, 2500) - 12);
  EXPECT_LT(gain_db(9000, 20000), gain_db(500, 2500) - 20);
  EXPECT_NEAR(rms_db(heard(Category{"voice/radio"}, 0.5F)), rms_db(radio) - 6.02, 0.01);
}

TEST(MixExample, UnderWaterTheRiverIsDullAndQuietAndComesBack) {
  AdaptiveExample game;
  game.engine.play(game.sounds["river"]);
  const auto treble_db = [&](float underwater) {
    game.engine.set_parameter("underwater", underwater, 0.3F);
    return band_energy_db(between(game.run(1.5).left(), 1, 1.5), 3800, 4200);
  };
  const double above = treble_db(0);
  // A decade past two poles is 40 dB, and the level takes 6 more.
  EXPECT_NEAR(treble_db(1), above - 46, 1.5);
  EXPECT_NEAR(treble_db(0), above, 1);
  EXPECT_EQ(game.log, std::vector<std::string>{});
}

}  // namespace knell::test
