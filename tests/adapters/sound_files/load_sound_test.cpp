#include <gtest/gtest.h>

#include "errors.hpp"
#include "knell/files.hpp"
#include "knell/impact.hpp"
#include "knell/internal/json.hpp"
#include "knell/sound_file.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"

namespace knell::test {
namespace {

class LoadSound : public testing::Test {
 protected:
  Sound load(std::string_view sound) const {
    return load_sound(sound, {.folder = folder.path(), .materials = &materials});
  }
  Sound load_keys(const std::string& keys) const {
    folder.write("the.sound.json", R"({"format":1,)" + keys + "}");
    return load("the.sound.json");
  }
  void write_tone(std::string_view name) const {
    ASSERT_TRUE(write_wav(folder.write(path_from_utf8(name), ""), {.interleaved = tone}, WavEncoding::float32));
  }

  TempFolder folder;
  MaterialTable materials;
  Signal tone = sine(440, 0.1);
};

TEST_F(LoadSound, ALineASoundFileAndAnMresGiveTheSameSamples) {
  folder.write("a.SOUND.JSON", R"({"format":1,"zzfx":{"frequency":925,"shape":"saw"}})");
  folder.write("a.mres", R"({"format":2,"type":"ZzfxStream","props":{"Frequency":925,"Shape":"Saw"}})");
  folder.write("no extension", file_contents(folder / "a.mres"));
  for (const char* sound : {"a.SOUND.JSON", "a.mres", "no extension", "zzfx(...[,,925,,,,2])"}) {
    EXPECT_EQ(load(sound).samples()->interleaved, synthesize_zzfx({.frequency = 925, .shape = 2})->interleaved)
        << sound;
    EXPECT_EQ(load(sound).settings().pitch_randomness, 0.05F) << sound;
  }
  EXPECT_EQ(load("a.SOUND.JSON").settings().name, "a");
}

TEST_F(LoadSound, AFileWinsOverALineOfTheSameSpelling) {
  write_tone("take(1,2)");
  EXPECT_EQ(load("take(1,2)").samples()->interleaved, tone);
}

TEST_F(LoadSound, AnAudioFileTakesItsSettings) {
  write_tone("bruits/porte fermée.wav");
  const Sound sound =
      load_keys(R"("file":"bruits\\porte fermée.wav","stream":true,"loop":true,"loop_start":0.05,"material":"Wood")");
  EXPECT_EQ(sound.samples()->interleaved, tone);
  EXPECT_TRUE(sound.is_streamed());
  EXPECT_EQ(sound.format()->loop, (LoopRange{2400, 4800}));
  EXPECT_EQ(sound.settings().material, Material::wood);
}

TEST_F(LoadSound, AWrittenPitchRandomnessReplacesZzfxOwn) {
  EXPECT_EQ(load_keys(R"("zzfx":{"randomness":0.2},"pitch_randomness":0.1)").settings().pitch_randomness, 0.1F);
  EXPECT_EQ(load_keys(R"("zzfx":{},"pitch_randomness":0)").settings().pitch_randomness, 0);
}

TEST_F(LoadSound, ImpactsAndFootstepsUseTheGivenTable) {
  MaterialDesc gong = materials[Material::metal];
  gong.name = "gong";
  gong.timbre.base_hz = 111;
  const Material id = materials.set(gong);
  const Sound impact = load_keys(R"("impact":{"material":"gong","strength":0.4,"size":2,"seed":3})");
  EXPECT_EQ(impact.samples()->interleaved,
            synthesize_impact(gong.timbre, {.strength = 0.4F, .size = 2, .seed = 3}).interleaved);
  EXPECT_EQ(impact.settings().material, id);
  EXPECT_EQ(impact.settings().category, Category::impacts);
  EXPECT_EQ(load_keys(R"("footstep":"snow")").samples()->interleaved,
            synthesize_footstep(materials[Material::snow].timbre).interleaved);
}

TEST_F(LoadSound, ShapesBreaksAndShoesReachTheSynthesis) {
  const MaterialDesc& metal = materials[Material::metal];
  EXPECT_EQ(
      load_keys(R"("impact":{"material":"metal","box":[0.5,0.01,0.02],"solid":true,"spot":[0,1,1]})")
          .samples()
          ->interleaved,
      synthesize_impact(metal, {.shape = Shape::box({0.5F, 0.01F, 0.02F}, true), .spot = Vec3{0, 1, 1}}).interleaved);
  const Sound broken = load_keys(R"("break":{"material":"metal","sphere":0.2,"mass":3,"pieces":2})");
  EXPECT_EQ(broken.samples()->interleaved,
            synthesize_break(metal, {.shape = Shape::sphere(0.2F), .mass = 3, .pieces = 2}).interleaved);
  EXPECT_EQ(broken.settings().category, Category::impacts);
  EXPECT_EQ(load_keys(R"("footstep":{"material":"metal","shoe":"bare","weight":30,"gait":2})").samples()->interleaved,
            synthesize_footstep(metal.timbre, {.walker = {Shoe::bare, 30, 2}}).interleaved);
  for (const char* bad :
       {R"("impact":{"box":[1,1,1],"sphere":1})", R"("break":{"box":[1,0,1]})", R"("footstep":{"shoe":"clog"})"})
    EXPECT_FALSE(load_keys(bad).preload()) << bad;
}

TEST_F(LoadSound, ASoundFileMayBuildOnAnother) {
  write_tone("sub/tone.wav");
  folder.write("sub/base.sound.json", R"({"format":1,"file":"tone.wav","volume_db":-6,"pitch":2})");
  const Sound sound = load_keys(R"("file":"sub/base.sound.json","pitch":0.5)");
  EXPECT_EQ(sound.samples()->interleaved, tone);
  EXPECT_EQ(sound.settings().volume_db, -6);
  EXPECT_EQ(sound.settings().pitch, 0.5F);
}

TEST_F(LoadSound, ASoundFileMaySetAnothersSettingBackToItsDefault) {
  folder.write("base.sound.json", R"({"format":1,"zzfx":{},"loop":true,"volume_db":-6,"pitch":2})");
  const SoundSettings expected{.name = "the", .pitch = 2};
  EXPECT_EQ(load_keys(R"("file":"base.sound.json","loop":false,"volume_db":0,"pitch_randomness":0)").settings(),
            expected);
  ASSERT_TRUE(save_sound_desc(*load_sound_desc("the.sound.json", folder.path()), folder / "the.sound.json"));
  EXPECT_EQ(load("the.sound.json").settings(), expected);
}

TEST_F(LoadSound, VariationsLendTheSetWhatItDoesNotGive) {
  const std::string steps = R"("variations":[{"footstep":"snow","pitch":2},{"footstep":"dirt","max_distance":9}])";
  EXPECT_EQ(load_keys(steps).settings(),
            (SoundSettings{.name = "the", .max_distance = 9, .category = Category::footsteps}));
  EXPECT_EQ(load_keys(steps + R"(,"category":"effects","max_distance":5)").settings(),
            (SoundSettings{.name = "the", .max_distance = 5}));
}

TEST_F(LoadSound, ErrorsNameTheFile) {
  EXPECT_TRUE(fails_with(load("gone.wav").preload(), "gone.wav"));
  EXPECT_TRUE(fails_with(load_sound_desc("gone.wav"), "gone.wav"));
  EXPECT_TRUE(fails_with(load_keys(R"("name":"Drone","zzfx":{"sustain":60})").preload(), "the.sound.json: too long"));
  EXPECT_TRUE(fails_with(load_keys(R"("impact":"wod")").preload(),
                         R"(the.sound.json: unknown material "wod"; did you mean "wood"?)"));
  const Status missing = load_keys(R"("variations":["[,,90]","gone.wav"])").preload();
  EXPECT_TRUE(fails_with(missing, "the.sound.json: "));
  EXPECT_TRUE(fails_with(missing, "gone.wav"));
}

TEST_F(LoadSound, CyclesAndBombsAreRefused) {
  folder.write("other.sound.json", R"({"format":1,"variations":["./the.sound.json"]})");
  EXPECT_TRUE(fails_with(load_keys(R"("file":"other.sound.json")").preload(), "leads back to itself"));

  const auto chain = [&](int links, int width) {
    folder.write("0.sound.json", R"({"format":1,"zzfx":{"release":0}})");
    for (int link = 1; link <= links; ++link) {
      const Json::Array choices(width, std::to_string(link - 1) + ".sound.json");
      folder.write(std::to_string(link) + ".sound.json",
                   write_json(Json().add("format", 1).add("variations", choices)));
    }
    return load(std::to_string(links) + ".sound.json").preload();
  };
  EXPECT_TRUE(chain(3, 3));
  EXPECT_TRUE(fails_with(chain(20, 1), "nested more than 8 deep"));
  EXPECT_TRUE(fails_with(chain(4, 1000), "more than 4096"));
}

}  // namespace
}  // namespace knell::test
