#include <algorithm>
#include <chrono>
#include <thread>

#include "inputs.hpp"
#include "knell/device.hpp"
#include "knell/internal/json.hpp"
#include "knell/scene_runner.hpp"
#include "knell/tour_log.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

Result<Scene> scene_of_sound(const Arguments& arguments) {
  const Result<Sound> sound = open_sound(arguments.input);
  if (!sound) return sound.error();
  Scene scene{.source = arguments.input, .emitters = {{.sound = *sound}}, .listed_emitters = 1};
  obey_mode_and_seed(scene, arguments);
  return scene;
}

Status check_device_exists(const std::string& name) {
  if (name.empty()) return {};
  const Result<std::vector<std::string>> outputs = output_devices();
  if (!outputs) return outputs.error();
  if (std::ranges::find(*outputs, name) != outputs->end()) return {};
  const std::vector<std::string_view> known(outputs->begin(), outputs->end());
  return Error{"no output is named " + in_quotes(name) + suggestion(name, known)};
}

void play_to_the_end(SceneRunner& runner) {
  TourLog tour_log;
  Progress progress{"playing"};
  while (!runner.finished() && carry_on()) {
    runner.follow_clock();
    for (const std::string& line : tour_log.observe(runner)) remark(line);
    progress.show(runner.time(), runner.duration());
    std::this_thread::sleep_for(std::chrono::milliseconds{4});
  }
}

/// Cutting off whatever still sounds would click.
void fade_out(Engine& engine) {
  constexpr float fade = 0.03F;
  engine.set_volume(Category::master, 0, fade);
  engine.update(0);
  std::this_thread::sleep_for(std::chrono::duration<float>{2 * fade});
}

}  // namespace

Outcome play(const Arguments& arguments) {
  const FilesRead read;
  Result<Scene> scene = is_scene(arguments.input) ? open_scene(arguments) : scene_of_sound(arguments);
  if (!scene) return scene.error();
  if (const Status spared = read.may_record(); !spared) return spared;
  if (const Status found = check_device_exists(arguments.device); !found) return found;
  if (endless_part(*scene)) say("this loops for ever; Ctrl-C stops it");
  EngineSettings settings = engine_settings(*scene);
  settings.log = say_logged;
  Engine engine{settings};
  const auto runner = SceneRunner::create(engine, *std::move(scene));
  if (!runner) return runner.error();

  catch_interruptions();
  Device device{engine, {.name = arguments.device}};
  play_to_the_end(**runner);
  fade_out(engine);
  return device.finish_recording() ? Outcome{} : Outcome{Outcome::failed, {}};  // The engine has logged why.
}

Outcome devices(const Arguments& arguments) {
  const Result<std::vector<std::string>> found = output_devices();
  const std::vector<std::string> names = found ? *found : std::vector<std::string>{};
  if (names.empty()) say(found ? "no sound card" : "no sound card: " + found.error().message);
  if (arguments.json) {
    print(write_json(Json::Object{{"devices", Json::Array(names.begin(), names.end())}}));
    return {};
  }
  for (const std::string& name : names) print_line(name);
  return {};
}

}  // namespace knell::cli
