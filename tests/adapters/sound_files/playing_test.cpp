#include <gtest/gtest.h>

#include "knell/sound_file.hpp"
#include "knell/sound_library.hpp"
#include "support/files.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

TEST(PlayingSoundFiles, AFaultyOneIsSilentAndLoggedOnce) {
  for (const ZzfxParams& params : {ZzfxParams{.sustain = 60}, ZzfxParams{.filter = 15000}}) {
    Rig rig;
    const Sound sound = make_sound({params});
    EXPECT_EQ(rig.run(0.2, [&](double) { rig.engine.play(sound); }).level(), 0);
    EXPECT_EQ(rig.log.size(), 1U);
  }
}

TEST(PlayingSoundFiles, AVariationsWarningIsLoggedOnce) {
  const TempFolder folder;
  folder.write("odd.sound.json", R"({"format":1,"zzfx":{"slide":null}})");
  const Sound sound =
      load_sound_file(folder.write("both.sound.json", R"({"format":1,"variations":["odd.sound.json","[,,90]"]})"));
  Rig rig;
  EXPECT_GT(rig.run(0.2, [&](double) { rig.engine.play(sound); }).level(), 0.01);
  ASSERT_EQ(rig.log.size(), 1U);
  EXPECT_NE(rig.log[0].find("odd.sound.json:1:13"), std::string::npos) << rig.log[0];
}

TEST(PlayingSoundFiles, AnEmptySoundEndsAtOnceEvenIfItLoops) {
  Rig rig;
  const Voice voice = rig.engine.play(make_sound({.source = ZzfxParams{.release = -0.2}, .settings = {.loop = true}}));
  EXPECT_EQ(rig.run(0.1).level(), 0);
  EXPECT_FALSE(rig.engine.is_playing(voice));
}

TEST(PlayingSoundFiles, AVoiceKeepsItsSamplesThroughAReload) {
  const TempFolder folder;
  const auto save = [&](double hz) {
    ASSERT_TRUE(
        save_sound_desc({ZzfxParams{.randomness = 0, .frequency = hz, .sustain = 0.5}}, folder / "tone.sound.json"));
  };
  save(400);
  SoundLibrary library{folder.path()};
  const Sound held = library["tone"];
  Rig rig;
  rig.engine.play(held);
  rig.run(0.1);
  save(900);
  ASSERT_EQ(library.reload().size(), 1U);
  EXPECT_NEAR(dominant_hz(rig.run(0.6).left()), 400, 2);
  rig.engine.play(held);
  EXPECT_NEAR(dominant_hz(rig.run(0.3).left()), 900, 2);
}

}  // namespace
}  // namespace knell::test
