#include <gtest/gtest.h>

#include "knell/access_file.hpp"
#include "knell/random.hpp"
#include "stage.hpp"
#include "support/files.hpp"

namespace knell::test {
namespace {

TEST(AccessFile, KeepsEverySetting) {
  const TempFolder folder;
  const auto file = folder / "new folder" / "accessibility.json";
  EXPECT_EQ(*load_access_settings(file), AccessSettings{});
  Random random{5};
  for (int trial = 0; trial < 30; ++trial) {
    AccessSettings settings{.sofa = "ears/ohr \"ü\".sofa"};
    if (trial % 3 != 0) settings.mode = player_modes[random.below(player_modes.size())];
    for (const AccessSwitch& one : access_switches) settings.*one.value = random.chance(0.5F);
    for (const AccessNumber& one : access_numbers) {
      settings.*one.value = trial == 0 ? one.low : trial == 1 ? one.high : random.uniform(one.low, one.high);
    }
    for (const Category category : {Category::master, Category::music, Category{"Weapons"}}) {
      settings.edit(category) = {
          category, random.chance(0.5F), {static_cast<std::uint8_t>(random.next()), 0, 200}, random.uniform()};
    }
    ASSERT_TRUE(save_access_settings(file, settings));
    const auto loaded = load_access_settings(file);
    ASSERT_TRUE(loaded) << loaded.error().message;
    EXPECT_EQ(*loaded, settings);
  }
}

TEST(AccessFile, ReadsWhatAPersonTypesAndKeepsTheirComments) {
  const TempFolder folder;
  const auto file = folder.write("accessibility.json",
                                 "\xef\xbb\xbf{\r\n // for the sofa\r\n \"Caption_Size\": 46, \"mode\": \"HRTF\",\r\n"
                                 " \"categories\": {\"Music\": {\"color\": \"#FFaa00\"}}}");
  const auto settings = load_access_settings(file);
  ASSERT_TRUE(settings) << settings.error().message;
  EXPECT_EQ(settings->caption_size, 46);
  EXPECT_EQ(settings->mode, OutputMode::hrtf);
  EXPECT_EQ(settings->of(Category::music).colour, (Colour{255, 170, 0}));
  ASSERT_TRUE(save_access_settings(file, *settings));
  EXPECT_NE(file_contents(file).find("// for the sofa"), std::string::npos);
  EXPECT_EQ(load_access_settings(folder.write("bare.json", R"({"mode": 5.1})"))->mode, OutputMode::surround_5_1);
}

TEST(AccessFile, ABadValueOrUnknownKeySpoilsOnlyItselfAndOutlivesASave) {
  for (const std::string fault : {R"("linger": -1)", R"("linger": "long")", R"("opacty": 1)", R"("format": 2)",
                                  R"("colour": "#12345g")", R"("mode": "quad")"}) {
    const TempFolder folder;
    const std::string member = fault.starts_with("\"colour") ? R"("categories": {"Music": {)" + fault + "}}" : fault;
    const auto file = folder.write("accessibility.json", "{" + member + R"(, "CaptionSize": 60, "newer": [1]})");
    std::vector<std::string> logged;
    Stage stage({.log = [&](LogLevel, std::string_view message) { logged.emplace_back(message); }});
    EXPECT_FALSE(use_access_file(stage.access, file)) << fault;
    EXPECT_EQ(logged.size(), 2U) << fault;
    AccessSettings settings = stage.access.settings();
    EXPECT_EQ(settings.caption_size, 60) << fault;
    settings.caption_size = 40;
    settings.edit(Category::music).volume = 0.5F;
    ASSERT_TRUE(save_access_settings(file, settings)) << fault;
    EXPECT_EQ(*load_access_settings(file), settings) << fault;
    for (const std::string& kept : {fault, std::string{R"("newer": [1])"}})
      EXPECT_NE(file_contents(file).find(kept), std::string::npos) << file_contents(file);
    ASSERT_TRUE(save_access_settings(file, {.linger = 2}));
    EXPECT_EQ(*load_access_settings(file), AccessSettings{.linger = 2}) << fault;
  }
}

TEST(AccessFile, ANumberOutOfRangeGivesTheNearestAndAnEmptyFileTheDefaults) {
  const TempFolder folder;
  std::vector<std::string> faults;
  EXPECT_EQ(load_access_settings(folder.write("a.json", R"({"caption_size": 100})"), &faults)->caption_size, 96);
  EXPECT_EQ(faults.size(), 1U);
  EXPECT_EQ(*load_access_settings(folder.write("a.json", "")), AccessSettings{});
  EXPECT_TRUE(save_access_settings(folder / "a.json", {}));
}

TEST(AccessFile, OneThatIsNotJsonIsKeptBesideTheNewOne) {
  const TempFolder folder;
  for (const auto& [text, copy] : {std::pair{R"({"opacity": 0.5, )", "a.json.damaged"}, {"[]", "a.json.damaged-2"}}) {
    const auto file = folder.write("a.json", text);
    Stage stage({.log = [](LogLevel, std::string_view) {}});
    EXPECT_FALSE(use_access_file(stage.access, file));
    EXPECT_EQ(stage.access.settings().opacity == 0.5F, text[0] == '{') << "what comes before the break applies";
    ASSERT_TRUE(save_access_settings(file, {.linger = 2}));
    EXPECT_EQ(load_access_settings(file)->linger, 2);
    EXPECT_EQ(file_contents(folder / copy), text);
  }
}

TEST(AccessSettings, ReachTheMixAndCanBeTakenBack) {
  Stage stage({.mode = OutputMode::binaural});
  stage.engine.play(Sound::from_samples({.interleaved = sine(500, 1)}), {.loop = true, .category = Category::music});
  const auto level = [&] { return rms_db(between(channel(stage.run(0.4), 0), 0.3, 0.4)); };
  const double full = level();
  stage.change([](AccessSettings& settings) {
    settings.edit(Category::music).volume = 0.5F;
    settings.mode = OutputMode::stereo;
    settings.opacity = std::nanf("");
  });
  EXPECT_NEAR(level(), full - 6, 0.1);
  EXPECT_EQ(stage.engine.mode(), OutputMode::stereo);
  EXPECT_EQ(stage.access.settings().opacity, AccessSettings{}.opacity);
  ASSERT_TRUE(stage.access.set_settings({}));
  EXPECT_NEAR(level(), full, 0.1);
  EXPECT_EQ(stage.engine.mode(), OutputMode::binaural);
  EXPECT_FALSE(stage.access.set_settings({.sofa = "ears.sofa"}));
}

TEST(AccessSettings, ANarrowRangeBringsLoudAndQuietTogether) {
  const auto level = [](bool narrow, float volume) {
    Stage stage;
    stage.change([&](AccessSettings& settings) { settings.narrow_range = narrow; });
    stage.engine.play(Sound::from_samples({.interleaved = sine(500, 2)}), {.volume = volume});
    return rms_db(between(channel(stage.run(1.5), 0), 1, 1.5));
  };
  EXPECT_NEAR(level(false, 1) - level(false, 0.01F), 40, 0.1);
  EXPECT_LT(level(true, 1) - level(true, 0.01F), 32);
}

}  // namespace
}  // namespace knell::test
