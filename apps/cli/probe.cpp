#include <fmt/format.h>

#include "inputs.hpp"
#include "knell/internal/json.hpp"
#include "knell/internal/text.hpp"
#include "knell/scene_runner.hpp"
#include "knell/sound_file.hpp"
#include "map.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

template <class Items, class Convert>
Json json_list(const Items& items, Convert convert) {
  Json::Array list;
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

Json room_json(const Room& room) {
  return Json::Object{
      {"rt60", json_list(room.rt60, std::identity{})}, {"wet", room.wet}, {"enclosure", room.enclosure}};
}

Json listener_room_json(const Room& room) {
  const auto echo_json = [](const Echo& echo) {
    return Json::Object{{"delay", echo.delay}, {"gain", echo.gain}, {"direction", echo.direction}};
  };
  const auto opening_json = [](const Opening& opening) {
    return Json::Object{{"position", opening.position}, {"distance", opening.distance}, {"width", opening.width}};
  };
  return room_json(room)
      .add("ceiling", room.ceiling ? Json(*room.ceiling) : Json())
      .add("echoes", json_list(room.echoes, echo_json))
      .add("openings", json_list(room.openings, opening_json));
}

Json path_json(const Path& path) {
  return Json::Object{
      {"length", path.length}, {"direction", path.direction}, {"points", json_list(path.points, std::identity{})}};
}

Json heard_by_json(std::span<const NoiseHeard> answers, std::span<const SceneHearer> hearers) {
  Json::Array list;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    list.emplace_back(Json::Object{{"name", hearers[i].name},
                                   {"gain_db", answers[i].gain_db},
                                   {"direction", answers[i].direction},
                                   {"distance", answers[i].distance}});
  }
  return list;
}

Json voice_json(const VoiceInfo& voice) {
  if (!voice.playing) return {};
  const auto parameter_json = [](const ParameterValue& each) {
    return Json::Object{{"name", std::string{each.parameter.name()}}, {"value", each.value}};
  };
  const auto stage_json = [](const VoiceInfo::Stage& stage) {
    return Json::Object{{"name", std::string{stage.name}}, {"gain_db", stage.gain_db}};
  };
  return Json::Object{{"sound", voice.name},
                      {"time", voice.time},
                      {"parameters", json_list(voice.parameters, parameter_json)},
                      {"stages", json_list(voice.stages, stage_json)},
                      {"gain_db", voice.gain_db}};
}

Json probe_json(const SceneProbe& found, const Scene& scene) {
  const MaterialTable& materials = scene.materials;
  const auto wall_json = [&](const Wall& wall) {
    return Json::Object{{"material", materials[wall.material].name}, {"thickness", wall.thickness}};
  };
  const auto emitter_json = [&](const SceneProbe::Emitter& emitter) {
    const Propagation& way = emitter.propagation;
    return Json::Object{{"name", emitter.name},
                        {"why", emitter.why},
                        {"voice", voice_json(emitter.voice)},
                        {"position", emitter.position ? Json(*emitter.position) : Json()},
                        {"walls", json_list(way.walls, wall_json)},
                        {"transmission", way.transmission},
                        {"path", way.path ? path_json(*way.path) : Json()},
                        {"room", room_json(way.room)},
                        {"heard_by", heard_by_json(emitter.heard_by, scene.hearers)}};
  };
  return Json::Object{{"time", found.time},
                      {"listener", Json::Object{{"position", found.listener}, {"forward", found.forward}}},
                      {"room", listener_room_json(found.room)},
                      {"emitters", json_list(found.emitters, emitter_json)}};
}

std::string point_text(Vec3 point) {
  const auto tidy = [](float number) { return std::round(number * 100) / 100 + 0.0F; };  // Adding 0 mends -0.
  return fmt::format("({:g}, {:g}, {:g})", tidy(point.x), tidy(point.y), tidy(point.z));
}

void print_fact(std::string_view label, std::string_view fact) { print_line(fmt::format("  {:13}{}", label, fact)); }

void print_decay(std::string_view label, const Room& room) {
  print_fact(label, room.rt60 == Bands{} ? "no tail"
                                         : fmt::format("{:.2f} s, from 125 Hz to 8 kHz", fmt::join(room.rt60, " ")));
}

void print_room(const Room& room) {
  print_line("Room");
  print_decay("rt60", room);
  print_fact("wet", fmt::format("{:.2f}", room.wet));
  print_fact("enclosure", fmt::format("{:.0f} %", room.enclosure * 100));
  print_fact("ceiling", room.ceiling ? fmt::format("{:.1f} m above", *room.ceiling) : "none");
  for (const Echo& echo : room.echoes)
    print_fact("echo", fmt::format("{:.0f} ms, gain {:.2f}, from {}", echo.delay * 1000, echo.gain,
                                   point_text(echo.direction)));
  for (const Opening& opening : room.openings)
    print_fact("opening", fmt::format("{:.1f} m wide, at {}", opening.width, point_text(opening.position)));
}

void print_voice(const VoiceInfo& voice) {
  if (!voice.playing) return;
  print_fact("playing", fmt::format("{:.2f} s in, at {:.1f} dB", voice.time, voice.gain_db));
  for (const auto& [parameter, value] : voice.parameters)
    print_fact("parameter", fmt::format("{} {:g}", one_line(std::string{parameter.name()}), value));
  for (const auto& [name, gain_db] : voice.stages)
    if (std::abs(gain_db) >= 0.05F) print_fact("stage", fmt::format("{} {:.1f} dB", name, gain_db));
}

void print_emitter(const SceneProbe::Emitter& emitter, std::size_t index, const Scene& scene) {
  const std::string name = emitter.name.empty() ? fmt::format("emitters[{}]", index) : emitter.name;
  print_line(name + (emitter.position ? " at " + point_text(*emitter.position) : ", not spatial"));
  print_fact("why", one_line(emitter.why));
  print_voice(emitter.voice);
  if (!emitter.position) return;
  const Propagation& way = emitter.propagation;
  for (const Wall& wall : way.walls)
    print_fact("wall", fmt::format("{}, {:.2f} m", scene.materials[wall.material].name, wall.thickness));
  print_fact("transmission", fmt::format("{:.3g} ({:.1f} dB)", way.transmission, db_from_gain(way.transmission)));
  print_fact("path",
             way.path ? fmt::format("{:.2f} m, from {}", way.path->length, point_text(way.path->direction)) : "none");
  if (way.path)
    for (const Vec3 bend : way.path->points) print_fact("bend", point_text(bend));
  print_decay("room's rt60", way.room);
  for (std::size_t i = 0; i < emitter.heard_by.size(); ++i) {
    const NoiseHeard& heard = emitter.heard_by[i];
    const std::string& hearer = scene.hearers[i].name;
    print_fact("heard by", fmt::format("{}: {:.1f} dB, {:.1f} m, from {}",
                                       hearer.empty() ? fmt::format("hearers[{}]", i) : one_line(hearer), heard.gain_db,
                                       heard.distance, point_text(heard.direction)));
  }
}

void print_probe(const SceneProbe& found, const Scene& scene) {
  print_line(fmt::format("At {:g} s, the listener is at {}", found.time, point_text(found.listener)));
  print_room(found.room);
  for (std::size_t index = 0; index < found.emitters.size(); ++index)
    print_emitter(found.emitters[index], index, scene);
}

void run_until(SceneRunner& runner, double time) {
  Progress progress{"running"};
  for (int second = 1; second < time; ++second) {
    runner.skip_to(second);
    progress.show(second, time);
  }
  runner.skip_to(time);
}

}  // namespace

Outcome probe(const Arguments& arguments) {
  if (Outcome differ = check_outputs_differ(arguments); differ.code != Outcome::done) return differ;
  if (is_audio_file_name(path_from_utf8(arguments.input)))
    return Error{arguments.input + ": this is a sound, and a scene is needed"};
  Result<Scene> scene = open_scene(arguments);
  if (!scene) return scene.error();
  const double time = arguments.time.value_or(first_sound_time(*scene));
  scene->mode = OutputMode::mono;  // Nobody hears the mix.
  scene->hrtf.clear();
  EngineSettings settings = engine_settings(*scene);
  settings.log = say_logged;
  Engine engine{settings};
  const auto created = SceneRunner::create(engine, *std::move(scene));
  if (!created) return created.error();
  SceneRunner& runner = **created;
  run_until(runner, time);
  const SceneProbe found = runner.probe();

  if (!arguments.map.empty()) {
    const std::string svg = map_svg(runner, found, engine.acoustics().debug_lines());
    if (const Status written = write_file(path_from_utf8(arguments.map), svg); !written) return written;
  }
  if (arguments.json) {
    print(write_json(probe_json(found, runner.scene())));
  } else {
    print_probe(found, runner.scene());
  }
  return {};
}

}  // namespace knell::cli
