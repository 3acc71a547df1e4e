// Everything that knell reads, from a zip file through PhysicsFS.
#include <gtest/gtest.h>
#include <physfs.h>

#include <cstdlib>

#include "knell/scene.hpp"
#include "knell/sofa.hpp"
#include "knell/sound_library.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

class PakFile final : public InputFile {
 public:
  explicit PakFile(PHYSFS_File* file) : file_(file, PHYSFS_close) {}

  std::int64_t size() const override { return PHYSFS_fileLength(file_.get()); }
  bool read(std::int64_t offset, std::span<char> bytes) override {
    return PHYSFS_seek(file_.get(), offset) != 0 &&
           PHYSFS_readBytes(file_.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
  }

 private:
  std::unique_ptr<PHYSFS_File, int (*)(PHYSFS_File*)> file_;
};

class PakReader final : public FileReader {
 public:
  std::optional<FileInfo> info(const std::string& path) override {
    PHYSFS_Stat found{};
    if (PHYSFS_stat(path.c_str(), &found) == 0) return {};
    return FileInfo{.is_folder = found.filetype == PHYSFS_FILETYPE_DIRECTORY, .size = found.filesize};
  }

  std::unique_ptr<InputFile> open(const std::string& path) override {
    PHYSFS_File* const file = PHYSFS_openRead(path.c_str());
    return file != nullptr ? std::make_unique<PakFile>(file) : nullptr;
  }

  std::vector<std::string> list(const std::string& folder) override {
    std::vector<std::string> names;
    const auto add = [](void* list, const char*, const char* name) {
      static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return PHYSFS_ENUM_OK;
    };
    PHYSFS_enumerate(folder.c_str(), add, &names);
    return names;
  }
};

class Pak : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("game/sounds/ui/tap.sound.json", R"({"format": 1, "file": "../../audio/tone.wav"})");
    folder.write("game/sounds/theme.sound.json", R"({"format": 1, "file": "../audio/tone.wav", "stream": true})");
    folder.write("game/audio/self.sound.json", R"({"format": 1, "file": "../audio/./self.sound.json"})");
    folder.write("game/floor.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    folder.write("game/ears.sofa", file_contents(KNELL_SEEDS "/sofa_file/six_directions.sofa"));
    folder.write("game/hall.scene.json", R"({"format": 1, "geometry": [{"mesh": "floor.obj"}],
                                             "emitters": [{"sound": "sounds/theme.sound.json"}]})");
    ASSERT_TRUE(write_wav(folder / "game/audio/tone.wav", {.interleaved = tone}, WavEncoding::float32));
    const std::string zip = "cd '" + to_utf8(folder.path()) + "' && '" KNELL_CMAKE "' -E tar cf pak --format=zip game";
    ASSERT_EQ(std::system(zip.c_str()), 0);
    std::filesystem::remove_all(folder / "game");
    ASSERT_TRUE(PHYSFS_init(nullptr) && PHYSFS_mount(to_utf8(folder / "pak").c_str(), nullptr, 0));
    set_file_reader(std::make_shared<PakReader>());
  }

  void TearDown() override {
    set_file_reader(nullptr);
    PHYSFS_deinit();
  }

  const TempFolder folder;
  const Signal tone = sine(440, 2, 48000, 0.25);
};

TEST_F(Pak, GivesALibraryItsSoundsAndTheFilesThatTheyName) {
  SoundLibrary library{"game/sounds/"};
  ASSERT_TRUE(library.status()) << library.status().error().message;
  EXPECT_EQ(library.names(), (std::vector<std::string>{"theme", "ui/tap"}));
  EXPECT_TRUE(library["ui/tap"].samples()->interleaved == tone);
  EXPECT_TRUE(library.reload().empty());
  EXPECT_NE(load_sound("game/audio/self.sound.json").preload().error().message.find("leads back"), std::string::npos);
}

TEST_F(Pak, StreamsAsFromMemory) {
  const Sound streamed = load_sound("game/sounds/theme.sound.json");
  ASSERT_TRUE(streamed.is_streamed());
  const auto played = [](const Sound& sound) {
    Rig rig;
    rig.engine.play(sound);
    return rig.run(1.5).left();
  };
  EXPECT_LT(largest_difference(played(streamed), played(Sound::from_samples({.interleaved = tone}))), 1e-6);
}

TEST_F(Pak, GivesLevelsScenesAndEars) {
  EXPECT_EQ(load_mesh("game/floor.obj")->triangles.size(), 1U);
  const Result<Scene> scene = load_scene("game/hall.scene.json");
  ASSERT_TRUE(scene) << scene.error().message;
  EXPECT_EQ(scene->emitters.at(0).sound.format()->frames, 96000);
  const Result<EarMeasurements> ears = read_sofa("game/ears.sofa");
  ASSERT_TRUE(ears) << ears.error().message;
  EXPECT_EQ(ears->directions.size(), 6U);
}

TEST_F(Pak, LeavesWhatItLacksToTheDisk) {
  EXPECT_EQ(*read_file(folder.write("mod.txt", "mine"), 10), "mine");
  EXPECT_TRUE(load_sound("game/gone.wav").preload().error().message.starts_with("game/gone.wav: cannot open"));
}

}  // namespace
}  // namespace knell::test
