#include <gtest/gtest.h>

#include <set>

#include "knell/files.hpp"
#include "knell/internal/json.hpp"
#include "knell/scene.hpp"
#include "knell/setting_table.hpp"
#include "support/files.hpp"

namespace knell {
namespace {

const std::filesystem::path every_key_file = KNELL_SOURCE_DIR "/tests/fuzz/seeds/scene_file/every.scene.json";

Result<Scene> parse_keys(const std::string& keys, const std::filesystem::path& file = "a.scene.json") {
  return parse_scene(R"({"format": 1, )" + keys + "}", file);
}

TEST(SceneFile, NeedsOnlyItsFormat) {
  const Result<Scene> scene = parse_scene(R"({"format": 1})", "a.scene.json");
  ASSERT_TRUE(scene);
  EXPECT_FALSE(scene->duration);
  EXPECT_EQ(scene->rate, 48000);
  EXPECT_EQ(scene->voices, 256);
  EXPECT_EQ(scene->mode, OutputMode::stereo);
  EXPECT_EQ(scene->acoustics, AcousticSettings{});
}

TEST(SceneFile, LoadsItsAudioAndItsMixsWithAGamesOwnDecoder) {
  const test::TempFolder folder;
  folder.write("hum.raw", "1234");
  folder.write("thud.raw", "12");
  folder.write("a.mix.json", R"({"format": 1, "materials": {"wood": {"impact": {"file": "thud.raw"}}}})");
  const auto file = folder.write("a.scene.json",
                                 R"({"format": 1, "mix": "a.mix.json", "emitters": [{"sound": {"file": "hum.raw"}}]})");
  const Result<Scene> scene = load_scene(file, nullptr, [](const std::filesystem::path& raw, Storage) {
    return Sound::from_samples({.interleaved = std::vector<float>(read_file(raw, 100)->size())});
  });
  ASSERT_TRUE(scene) << scene.error().message;
  EXPECT_EQ(scene->emitters[0].sound.format()->frames, 4);
  EXPECT_EQ(scene->materials[Material::wood].impact.format()->frames, 2);
}

TEST(SceneFile, ReadsEveryKey) {
  const Result<Scene> scene = load_scene(every_key_file);
  ASSERT_TRUE(scene) << scene.error().message;
  EXPECT_TRUE(preload_sounds(*scene));
  EXPECT_EQ(scene->mode, OutputMode::binaural);
  EXPECT_EQ(scene->hrtf, every_key_file.parent_path() / "ears.sofa");
  EXPECT_EQ(scene->acoustics, (AcousticSettings{false, false, false, false, 160, 0.5F}));
  EXPECT_EQ(scene->room->rt60, all_bands(2));
  EXPECT_EQ(scene->listener.forward, (Vec3{1, 0, 0}));

  const MaterialDesc& tile = scene->materials[scene->geometry[0].box->material];
  EXPECT_EQ(tile.caption, "Roof tile");
  EXPECT_EQ(tile.transmission, 0.25F);
  EXPECT_EQ(tile.timbre.mode_ratios, (std::vector{1.0F, 2.3F}));
  EXPECT_EQ(scene->materials[Material::wood].impact.settings().name, "coin");
  EXPECT_EQ(scene->materials[Material::wood].transmission, MaterialTable{}[Material::wood].transmission);

  const SceneEmitter& radio = scene->emitters[0];
  EXPECT_EQ(radio.options.category, Category::music);
  EXPECT_EQ(radio.sound.settings().pitch_randomness, 0);
  EXPECT_EQ(radio.range().gain(16), 0.5F);
  EXPECT_FALSE(scene->emitters[2].start);
  EXPECT_EQ(scene->listed_emitters, 5U);
  EXPECT_EQ(scene->emitters.size(), 6U);
  EXPECT_EQ(scene->bodies[1].desc.material, Material::rubber);
  EXPECT_EQ(scene->timeline.front().verb, SceneAction::Verb::move_by);
  EXPECT_EQ(scene->stations[0].timeline.size(), 3U);
  EXPECT_EQ(first_sound_time(*scene), 0);
}

/// The keys of the objects under each `holder`, or with none those of every object.
void collect_keys(const Json& json, std::string_view holder, bool is_held, std::set<std::string>& keys) {
  if (const auto* items = std::get_if<Json::Array>(&json.value))
    for (const Json& item : *items) collect_keys(item, holder, is_held, keys);
  if (const auto* members = std::get_if<Json::Object>(&json.value)) {
    for (const auto& [key, value] : *members) {
      if (is_held) keys.insert(key);
      collect_keys(value, holder, holder.empty() || key == holder, keys);
    }
  }
}

TEST(SceneFile, OpensEveryKeyOfAnEarlierVersion) {
  const Result<Scene> scene = load_scene(every_key_file.parent_path() / "earlier.scene.json");
  ASSERT_TRUE(scene) << scene.error().message;
  EXPECT_TRUE(scene->warnings.empty());
}

TEST(SceneFile, SchemaHasTheSameKeys) {
  std::set<std::string> in_file{"listeners", "mesh", "scale"}, in_schema{"coin", "roof_tile", "wood"};
  collect_keys(*load_json(every_key_file), "", true, in_file);
  collect_keys(*load_json(KNELL_SOURCE_DIR "/schemas/scene.schema.json"), "properties", false, in_schema);
  // An emitter's settings come from the sound's schema.
  for_each_setting([&](const Setting& setting, auto...) {
    in_file.emplace(setting.name);
    in_schema.emplace(setting.name);
  });
  EXPECT_EQ(in_file, in_schema);
}

TEST(SceneFile, ErrorsNameThePlaceAndTheCause) {
  const std::string beep = R"("sounds": {"beep": {"zzfx": {}}}, )";
  const std::pair<std::string, std::string> cases[]{
      {beep + R"("timeline": [{"play": "beep", "at_next": "bar", "of": "beep"}])",
       R"(timeline[0].of: "beep" has no "bpm")"},
      {beep + R"("timeline": [{"play": "beep", "at_next": "end"}])", R"(timeline[0]: "at_next" and "of" go together)"},
      {R"("timeline": [{"pause": "musik"}])", R"(timeline[0].pause: nothing is named "musik"; did you mean "music"?)"},
      {R"("emitters": [{"sound": {"zzfx": {}, "pitch": {"rpm": [[2, 1], [1, 2]]}}}])",
       "emitters[0].sound.pitch.rpm: point 2 is out of order"},
      {R"("emitters": [{"sound": {"zzfx": {}, "repeat": 0.001}}])", "emitters[0].sound.repeat: must be from 0.01"},
      {R"("duraton": 1)", R"(a.scene.json:1:15: duraton: unknown key "duraton"; did you mean "duration"?)"},
      {R"("duration": -1)", "duration: must be from 0 to 86400, not -1"},
      {R"("voices": 4097)", "voices: must be from 1 to 4096"},
      {R"("output": {"mode": "quad"})", "output.mode"},
      {R"("listener": {"forward": [0, 0, 0]})", "listener.forward: a direction cannot be zero"},
      {R"("listener": {"position": [0, 1e30, 0]})", "within 1000000 of zero"},
      {R"("materials": {"x": {"base": "stoen"}})", R"(did you mean "stone"?)"},
      {R"("materials": {"x": {"absorption": [0.1, 0.2]}})", "or seven"},
      {R"("geometry": [{"material": "wood"}])", R"(geometry[0]: give either a "box" or a "mesh")"},
      {R"("geometry": [{"box": {"min": [1, 0, 0], "max": [0, 1, 1]}}])", R"("min" must not be above "max")"},
      {R"("geometry": [{"mesh": "gone.obj"}])", "geometry[0]: gone.obj"},
      {beep + R"("emitters": [{"sound": "beeb"}])", R"(did you mean "beep"?)"},
      {beep + R"("emitters": [{"sound": "beep", "volume": 1}])", R"(did you mean "volume_db"?)"},
      {beep + R"("emitters": [{"sound": "beep", "velocity": [1, 0, 0]}])", R"("velocity" needs a "position")"},
      {R"("emitters": [{}])", R"(emitters[0]: "sound" is missing)"},
      {R"("bodies": [{"box": [1, 0, 1]}])", "bodies[0].box: each side"},
      {R"("walkers": [{"route": [[0, 0, 0], [0, 0, 0]]}])", "two different points"},
      {R"("timeline": [{"move": "listner", "by": [1, 0, 0]}])", R"(did you mean "listener"?)"},
      {R"("timeline": [{"mvoe": "listener", "by": [1, 0, 0]}])", R"(did you mean "move"?)"},
      {R"("timeline": [{"move": "listener"}])", R"(either "to" or "by")"},
      {R"("timeline": [{"move": "listener", "by": [1, 0, 0], "fade": 1}])", R"("fade" does not go with "move")"},
      {R"("timeline": [{"stop": "listener"}])", R"(cannot stop "listener")"},
      {R"("stations": [{"name": "", "position": [0, 0, 0], "timeline": [{"time": 9, "ping": "listener"}]}])", "past"},
  };
  for (const auto& [keys, expected] : cases) {
    const Result<Scene> scene = parse_keys(keys);
    ASSERT_FALSE(scene) << keys;
    EXPECT_NE(scene.error().message.find(expected), std::string::npos) << scene.error().message;
  }
}

TEST(SceneFile, AMissingSoundFailsOnlyWhenPreloaded) {
  const Result<Scene> scene = parse_keys(R"("sounds": {"theme": "gone.ogg"})");
  ASSERT_TRUE(scene);
  EXPECT_TRUE(preload_sounds(*scene).error().message.starts_with("a.scene.json: sounds.theme: gone.ogg"));
}

TEST(SceneFile, EqualSoundsLoadOnce) {
  const Result<Scene> scene =
      parse_keys(R"("emitters": [{"sound": {"impact": "wood"}}, {"sound": {"impact": "wood"}}])");
  EXPECT_EQ(scene->emitters[0].sound, scene->emitters[1].sound);
}

TEST(SceneFile, FindsLoopsThatNeverStop) {
  const std::string hum = R"("emitters": [{"name": "hum", "sound": {"zzfx": {}, "loop": true}, "start": 1}])";
  EXPECT_EQ(endless_part(*parse_keys(hum)), R"(emitters[0] ("hum"))");
  EXPECT_FALSE(endless_part(*parse_keys(hum + R"(, "duration": 2)")));
  EXPECT_FALSE(endless_part(*parse_keys(hum + R"(, "timeline": [{"time": 2, "stop": "hum"}])")));
  EXPECT_TRUE(endless_part(*parse_keys(hum + R"(, "timeline": [{"time": 0.5, "stop": "hum"}])")));
  EXPECT_TRUE(
      endless_part(*parse_keys(hum + R"(, "timeline": [{"time": 3, "play": "hum"}, {"time": 2, "stop": "hum"}])")));
}

TEST(SceneFile, FitsMeshesAndReusesThoseThatHaveNotChanged) {
  const test::TempFolder folder;
  folder.write("levels/sl\u00e5b.obj", "usemtl Top\nv 0 0 1\nv 2 0 1\nv 0 3 1\nf 1 2 3\n");
  const auto text = [](const std::string& scale) {
    return "\xEF\xBB\xBF{\"format\": 1,\r\n// A comment\r\n\"geometry\": [{\"mesh\": \"levels\\\\sl\u00e5b.obj\", "
           R"("up": "Z", "materials": {"top": "glass"}, "scale": )" +
           scale + "}]}";
  };
  const Result<Scene> first = parse_scene(text("2"), folder / "a.scene.json");
  ASSERT_TRUE(first) << first.error().message;
  const MeshShape& shape = first->geometry[0].mesh->shape();
  EXPECT_EQ(shape.triangles[0].material, Material::glass);
  EXPECT_EQ(first->geometry[0].bounds().max, (Vec3{4, 2, 0}));
  EXPECT_EQ(&parse_scene(text("2"), folder / "a.scene.json", &*first)->geometry[0].mesh->shape(), &shape);
  EXPECT_NE(&parse_scene(text("3"), folder / "a.scene.json", &*first)->geometry[0].mesh->shape(), &shape);
}

TEST(SceneFile, PiecesOfOneMeshFileShareIt) {
  const test::TempFolder folder;
  folder.write("a.obj", "v 0 0 1\nv 2 0 1\nv 0 3 1\nf 1 2 3\n");
  const Result<Scene> scene = parse_keys(
      R"("geometry": [{"mesh": "a.obj"}, {"mesh": "a.obj", "scale": 2}, {"mesh": "a.obj"}])", folder / "a.scene.json");
  ASSERT_TRUE(scene) << scene.error().message;
  EXPECT_EQ(&scene->geometry[0].mesh->shape(), &scene->geometry[2].mesh->shape());
  EXPECT_EQ(scene->geometry[1].bounds().max, (Vec3{4, 6, 2}));
}

TEST(SceneFile, DecodesAnAudioFileAgainOnlyOnceItHasChanged) {
  const test::TempFolder folder;
  const std::filesystem::path file = folder / "a.wav";
  const auto write = [&](float sample) { return write_wav(file, {.interleaved = {sample}}); };
  const auto read = [&](const std::string& volume, const Scene* earlier) {
    return *parse_scene(R"({"format": 1, "sounds": {"a": {"file": "a.wav", "volume_db": )" + volume + "}}}",
                        folder / "a.scene.json", earlier);
  };
  ASSERT_TRUE(write(0.25F));
  const auto written = last_write_time(file);
  const Scene first = read("-1", nullptr);

  // With its old time and size, the new content shows whether the file is read.
  ASSERT_TRUE(write(0.5F));
  last_write_time(file, written);
  const Scene second = read("-2", &first);
  EXPECT_EQ(second.sounds[0].sound.samples()->interleaved, std::vector{0.25F});
  EXPECT_EQ(second.sounds[0].sound.settings().volume_db, -2);
  EXPECT_EQ(first.sounds[0].sound.settings().volume_db, -1);

  last_write_time(file, written + std::chrono::seconds{2});
  EXPECT_EQ(read("-2", &second).sounds[0].sound.samples()->interleaved, std::vector{0.5F});
}

TEST(SceneFile, ALevelWithZUpStandsUprightAndANullMaterialIsLeftOut) {
  const test::TempFolder folder;
  const auto file = folder.write("a.obj", "v 0 0 1\nv 9 0 1\nv 0 9 1\nv 0 0 5\nf 1 2 3\nusemtl Flag\nf 1 2 4\n");
  EXPECT_NEAR(load_scene_or_level(file, Space::Up::z)->listener.position.y, 1 + 1.7, 1e-4);
  const auto scene = parse_keys(R"("geometry": [{"mesh": "a.obj", "materials": {"flag": null}}, {"mesh": "a.obj"}])",
                                folder / "a.scene.json");
  ASSERT_TRUE(scene) << scene.error().message;
  EXPECT_EQ(scene->geometry[0].bounds().max.z, 1);
  EXPECT_EQ(scene->geometry[1].bounds().max.z, 5);
}

TEST(SceneFile, ALevelPutsTheListenerOnAFloor) {
  KNELL_SKIP_WITHOUT_CORPUS();
  for (const char* name : {"dungeon.obj", "zdm2.glb", "godot_room.glb"}) {
    const Result<Scene> scene = load_level(test::corpus_path("corpus/levels") / name);
    ASSERT_TRUE(scene) << name;
    MeshGeometry level;
    level.add(*scene->geometry[0].mesh);
    const Vec3 ears = scene->listener.position;
    const std::array rays{Ray{ears, {0, -1, 0}, 100}, Ray{ears, {0, 1, 0}, 100},
                          Ray{ears, scene->listener.forward, 100}};
    std::array<RayHit, 3> hits;
    level.cast(rays, hits);
    EXPECT_NEAR(hits[0].distance, 1.7, 0.01) << name;
    EXPECT_TRUE(hits[1]) << name;
    EXPECT_GT(hits[2].distance, 2) << name;
  }
}

}  // namespace
}  // namespace knell
