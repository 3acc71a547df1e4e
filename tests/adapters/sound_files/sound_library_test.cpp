#include "knell/sound_library.hpp"

#include <gtest/gtest.h>

#include "errors.hpp"
#include "knell/files.hpp"
#include "knell/sound_file.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"

namespace knell::test {
namespace {

using SoundNames = std::vector<std::string>;

class Library : public testing::Test {
 protected:
  void write_zzfx(const std::string& name, int hz) const {
    folder.write(path_from_utf8(name + ".sound.json"),
                 write_sound_desc({ZzfxParams{.frequency = static_cast<double>(hz)}}));
  }
  void write_wave(const std::string& name, int hz) const {
    ASSERT_TRUE(write_wav(folder.write(name, ""), {.interleaved = sine(hz, 0.1)}));
  }
  SoundLibrary open() {
    return SoundLibrary{folder.path(), {.log = [this](LogLevel, std::string_view line) { logged.emplace_back(line); }}};
  }
  /// To the nearest hundred hertz.
  static long pitch_of(const Sound& sound) {
    const Result<Samples> samples = sound.samples();
    return samples ? std::lround(dominant_hz(samples->interleaved, samples->rate) / 100) * 100 : 0;
  }

  TempFolder folder;
  std::vector<std::string> logged;
};

TEST_F(Library, NamesSoundsByTheirPlaceInTheFolder) {
  write_zzfx("ui/Clé", 500);
  write_zzfx("coin", 900);
  write_wave("coin.wav", 300);
  write_wave("door.WAV", 200);
  folder.write("notes.txt", "");
  folder.write("._door.wav", "");
  std::error_code unsupported;
  std::filesystem::create_directory_symlink(folder.path(), folder / "ui/circle", unsupported);
  SoundLibrary library = open();
  EXPECT_TRUE(library.status());
  EXPECT_EQ(library.names(), (SoundNames{"coin", "door", "ui/Clé"}));
  EXPECT_EQ(pitch_of(library["coin"]), 900);
  EXPECT_EQ(pitch_of(library["UI\\clé"]), 500);
  EXPECT_TRUE(library.reload().empty());
  EXPECT_TRUE(logged.empty());
}

TEST_F(Library, HeldCopiesFollowEvenAnEditThatKeepsTheSizeAndTime) {
  write_zzfx("coin", 900);
  const auto written = std::filesystem::last_write_time(folder / "coin.sound.json");
  SoundLibrary library = open();
  const Sound held = library["coin"];
  write_zzfx("coin", 400);
  std::filesystem::last_write_time(folder / "coin.sound.json", written);
  EXPECT_EQ(pitch_of(held), 900);
  EXPECT_EQ(library.reload(), SoundNames{"coin"});
  EXPECT_EQ(pitch_of(held), 400);
}

TEST_F(Library, ABrokenEditOrADeletionKeepsTheLastGoodSound) {
  write_zzfx("coin", 900);
  SoundLibrary library = open();
  for (const char* broken : {R"({"format":1,"zzfx":{)", R"({"format":1,"zzfx":{"sustain":99}})"}) {
    logged.clear();
    folder.write("coin.sound.json", broken);
    EXPECT_TRUE(library.reload().empty());
    EXPECT_TRUE(library.reload().empty());
    EXPECT_EQ(logged.size(), 1U);
    EXPECT_TRUE(fails_with(library.status(), "coin.sound.json"));
    EXPECT_EQ(pitch_of(library["coin"]), 900);
  }
  std::filesystem::remove(folder / "coin.sound.json");
  library.reload();
  EXPECT_EQ(pitch_of(library["coin"]), 900);
  write_zzfx("coin", 600);
  EXPECT_EQ(library.reload(), SoundNames{"coin"});
  EXPECT_EQ(pitch_of(library["coin"]), 600);
  EXPECT_TRUE(library.status());
}

TEST_F(Library, FollowsTheFilesThatASoundUses) {
  folder.write("step.sound.json", R"({"format":1,"variations":[".raw/1.wav"]})");
  SoundLibrary library = open();
  EXPECT_TRUE(fails_with(library.status(), "1.wav"));
  for (const int hz : {300, 700}) {
    write_wave(".raw/1.wav", hz);
    EXPECT_EQ(library.reload(), SoundNames{"step"});
    EXPECT_EQ(pitch_of(library["step"]), hz);
  }
}

TEST_F(Library, AnUnknownNameComesAliveWhenItsFileAppears) {
  SoundLibrary library = open();
  const Sound held = library["new/laser"];
  EXPECT_TRUE(fails_with(held.preload(), R"(no sound is called "new/laser")"));
  EXPECT_FALSE(library.contains("new/laser"));
  write_zzfx("new/laser", 800);
  EXPECT_EQ(library.reload(), SoundNames{"new/laser"});
  EXPECT_EQ(pitch_of(held), 800);
}

TEST_F(Library, AMisspeltNameGetsTheNearest) {
  write_zzfx("music/calm", 300);
  EXPECT_TRUE(fails_with(open()["music/clam"].preload(), R"(did you mean "music/calm"?)"));
}

TEST_F(Library, PollingReachesEveryFileInTurn) {
  for (int index = 0; index < 19; ++index) write_zzfx(std::to_string(index), 300);
  SoundLibrary library = open();
  for (int index = 0; index < 19; ++index) write_zzfx(std::to_string(index), 1200);
  std::size_t reloaded = 0;
  for (int frame = 0; frame < 5; ++frame) {
    const std::size_t count = library.poll(4).size();
    EXPECT_LE(count, 4U);
    reloaded += count;
  }
  EXPECT_EQ(reloaded, 19U);
}

TEST_F(Library, AMissingFolderIsAnErrorUntilItAppears) {
  SoundLibrary library{folder / "later"};
  EXPECT_TRUE(fails_with(library.status(), "later"));
  write_zzfx("later/coin", 900);
  EXPECT_EQ(library.reload(), SoundNames{"coin"});
  EXPECT_TRUE(library.status());
}

}  // namespace
}  // namespace knell::test
