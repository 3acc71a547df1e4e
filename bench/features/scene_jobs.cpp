// Reading, probing and rendering scenes.
#include "features/job.hpp"
#include "knell/files.hpp"
#include "knell/internal/json.hpp"
#include "knell/scene_runner.hpp"
#include "knell/zzfx.hpp"
#include "support/house.hpp"

namespace knell::bench {
namespace {

using test::House;

const std::string scene_ending = ".scene.json";

/// A house with emitters that start at random in its first second, and a falling crate for every tenth.
void write_house(const Input& input, int emitters, int seconds) {
  const House house{input.seed};
  Random random{input.seed};
  const auto point = [&] {
    const MeshBox air = house.room(random.below(House::room_count));
    return Vec3{random.uniform(air.min.x + 0.5F, air.max.x - 0.5F), random.uniform(0.3F, 2),
                random.uniform(air.min.z + 0.5F, air.max.z - 0.5F)};
  };
  Json::Array walls, sources, crates;
  for (const MeshBox& box : house.boxes())
    walls.push_back(Json{}.add("box", Json{}.add("min", box.min).add("max", box.max)).add("material", "stone"));
  for (int index = 0; index < emitters; ++index) {
    sources.push_back(Json{}
                          .add("sound", write_zzfx_line(zzfx_preset(ZzfxPreset::powerup, random.below(32))))
                          .add("position", point())
                          .add("start", random.uniform())
                          .add("volume_db", random.uniform(-30, -20))
                          .add("pitch", random.uniform(0.8F, 1.2F))
                          .add("loop", true));
    if (index % 10 == 0) crates.push_back(Json{}.add("box", Vec3{0.3F, 0.3F, 0.3F}).add("position", point()));
  }
  const Json scene =
      Json::Object{{"format", 1},       {"duration", seconds}, {"listener", Json{}.add("position", point())},
                   {"geometry", walls}, {"emitters", sources}, {"bodies", crates}};
  require(write_file(input.file(scene_ending), write_json(scene)));
}

void write_crowded_house(const Input& input) { write_house(input, input.size, 5); }
void write_lasting_house(const Input& input) { write_house(input, 30, input.size); }

/// Every emitter takes its own loop from one five-second file.
void write_sharing_scene(const Input& input) {
  Random random{input.seed};
  Samples noise{.interleaved = std::vector<float>(std::size_t{5} * 48000)};
  for (float& sample : noise.interleaved) sample = random.uniform(-0.5F, 0.5F);
  require(write_wav(input.folder / "noise.wav", noise));
  Json::Array sources(input.size);
  for (Json& source : sources)
    source.add("sound", Json{}.add("file", "noise.wav").add("loop_start", random.uniform(0, 4)));
  require(write_file(input.file(scene_ending), write_json(Json{}.add("format", 1).add("emitters", sources))));
}

Cost read_scene(const Input& input) {
  return cost_of([&] { require(load_scene(input.file(scene_ending))); });
}

Cost probe_scene(const Input& input) {
  return cost_of([&] { require(probe_silently(require(load_scene(input.file(scene_ending))))); });
}

Cost probe_scene_by_command(const Input& input) {
  return cost_of_command({KNELL_PROGRAM, "probe", input.file(scene_ending), "--json", "--map", "/dev/null"});
}

Cost render_scene(const Input& input) {
  return cost_of([&] {
    Scene scene = require(load_scene(input.file(scene_ending)));
    Engine engine{engine_settings(scene)};
    const auto runner = require(SceneRunner::create(engine, std::move(scene)));
    for (std::vector<float> mix(2048); !runner->finished();) runner->render(mix);
  });
}

Cost render_scene_by_command(const Input& input) {
  return cost_of_command({KNELL_PROGRAM, "render", input.file(scene_ending), "-o", "/dev/null", "--report",
                          input.file(".json"), "--captions", input.file(".vtt")});
}

}  // namespace

std::vector<Job> scene_jobs() {
  const auto job = [](const char* name, std::vector<int> sizes, void (*write)(const Input&), Way cpp, Way command) {
    return Job{name, std::move(sizes), write, std::move(cpp), {}, std::move(command)};
  };
  return {job("read a scene; emitters", {30, 300, 3000}, write_crowded_house, read_scene, {}),
          job("read a scene whose sounds share a file; sounds", {3, 30, 300}, write_sharing_scene, read_scene, {}),
          job("probe a scene; emitters", {30, 300, 3000}, write_crowded_house, probe_scene, probe_scene_by_command),
          job("render 5 s of a scene; emitters", {30, 300, 3000}, write_crowded_house, render_scene,
              render_scene_by_command),
          job("render a scene of 30 emitters; seconds", {2, 20, 200}, write_lasting_house, render_scene,
              render_scene_by_command)};
}

}  // namespace knell::bench
