// That this program links at all shows that sound files and libraries need no codec.
#include <gtest/gtest.h>

#include "knell/sound_file.hpp"
#include "knell/sound_library.hpp"
#include "support/files.hpp"

namespace knell::test {
namespace {

TEST(DataAlone, MakesSoundsWithAGamesOwnDecoderOrNone) {
  const TempFolder folder;
  folder.write("coin.sound.json", R"({"format": 1, "zzfx": {}})");
  const auto theme = folder.write("theme.sound.json", R"({"format": 1, "file": "theme.raw", "volume_db": -6})");
  folder.write("theme.raw", "1234");
  const auto load_raw = [](const std::filesystem::path& file, Storage) {
    return Sound::from_samples({.interleaved = std::vector<float>(read_file(file, 100)->size())});
  };
  SoundLibrary library{folder.path(), {.load_audio = load_raw}};
  EXPECT_TRUE(library["coin"].preload());
  EXPECT_EQ(library["theme"].format()->frames, 4);
  EXPECT_EQ(library["theme"].settings().volume_db, -6);
  const Status without = load_sound_file(theme, {.load_audio = nullptr}).preload();
  EXPECT_TRUE(without.error().message.ends_with("theme.raw: there is no decoder for audio files"));
}

}  // namespace
}  // namespace knell::test
