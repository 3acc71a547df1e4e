// Starting an engine, giving it ears, and a second of a game's frames.
#include <mysofa.h>

#include <cmath>

#include "features/job.hpp"
#include "knell/access.hpp"
#include "knell/engine.hpp"
#include "knell/physics.hpp"
#include "knell/random.hpp"
#include "knell/sofa.hpp"

namespace knell::bench {
namespace {

constexpr const char* hum = "zzfx(...[,,220,,1])";
constexpr int game_frames = 60;
constexpr std::size_t mixed_each_frame = 800;

Job start_job(const std::string& name, OutputMode mode) {
  const auto cpp = [mode](const Input& input) {
    std::vector<float> mix(2 * mixed_each_frame);
    return cost_of([&] {
      Engine engine{{.mode = mode, .voices = input.size}};
      engine.play(Sound::zzfx(hum), {.position = Vec3{1, 0, 0}});
      engine.update(1.0 / game_frames);
      engine.render(mix);
    });
  };
  return {
      .name = "start an engine and mix its first sound, " + name + "; voices", .sizes = {32, 256, 2560}, .cpp = cpp};
}

Cost load_sofa(const Input& /*input*/) {
  Engine engine;
  return cost_of([&] { require(use_sofa(engine, KNELL_KEMAR_FILE)); });
}

Cost load_sofa_in_c(const Input& /*input*/) {
  knell_engine* engine = new_c_engine();
  return cost_of([&] { require(knell_use_sofa(engine, KNELL_KEMAR_FILE)); });
}

Cost load_sofa_in_libmysofa(const Input& /*input*/) {
  int taps = 0, error = 0;
  return cost_of([&] { require(mysofa_open(KNELL_KEMAR_FILE, 48000, &taps, &error) != nullptr, "libmysofa"); });
}

Cost fit_random_ears(const Input& input) {
  Random random{input.seed};
  EarMeasurements ears{.directions = std::vector<EarMeasurement>(input.size)};
  for (EarMeasurement& each : ears.directions) {
    each.position = normalized({random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)});
    for (std::vector<float>* response : {&each.left, &each.right}) {
      response->assign(256, 1);
      for (std::size_t tap = 1; tap < response->size(); ++tap)
        (*response)[tap] = random.uniform(-0.3F, 0.3F) * std::exp(-0.1F * static_cast<float>(tap));
    }
  }
  return cost_of([&] { make_measured_ears(require(fit_ears(ears))); });
}

template <class Point>
Point circling(std::size_t emitter, int frame) {
  const float angle = static_cast<float>(emitter) + 0.01F * static_cast<float>(frame);
  const float radius = 5 + static_cast<float>(emitter % 40);
  return {radius * std::cos(angle), 0, radius * std::sin(angle)};
}

/// The second second, so that starting does not count.
template <class Frame>
Cost cost_of_frames(const Frame& frame) {
  for (int number = 0; number < game_frames; ++number) frame(number);
  return {cpu_seconds([&] {
    for (int number = game_frames; number < 2 * game_frames; ++number) frame(number);
  })};
}

Cost play_frames(const Input& input) {
  Engine engine;
  const Sound sound = Sound::zzfx(hum);
  std::vector<Voice> voices(input.size);
  for (Voice& voice : voices) voice = engine.play(sound, {.position = Vec3{}, .loop = true});
  std::vector<float> mix(2 * mixed_each_frame);
  return cost_of_frames([&](int number) {
    for (std::size_t i = 0; i < voices.size(); ++i) {
      const auto point = circling<Vec3>(i, number);
      engine.set_position(voices[i], point);
      engine.physics().report(Contact{.a = {.id = i + 1, .mass = 1}, .point = point, .normal = {0, 1, 0}});
    }
    engine.update(1.0 / game_frames);
    engine.render(mix);
  });
}

Cost play_frames_in_c(const Input& input) {
  knell_engine* engine = new_c_engine();
  knell_sound* sound = nullptr;
  require(knell_sound_from_zzfx(hum, nullptr, &sound));
  knell_play_options options;
  knell_play_options_init(&options, sizeof options);
  options.loop = 1;
  options.position = {0, 0, 0};
  std::vector<knell_voice> voices(input.size);
  for (knell_voice& voice : voices) require(knell_play(engine, sound, &options, &voice));
  std::vector<float> mix(2 * mixed_each_frame);
  return cost_of_frames([&](int number) {
    for (std::size_t i = 0; i < voices.size(); ++i) {
      knell_contact contact;
      knell_contact_init(&contact, sizeof contact);
      contact.a.id = i + 1;
      contact.a.mass = contact.normal.y = 1;
      contact.point = circling<knell_vec3>(i, number);
      knell_voice_set_position(engine, voices[i], contact.point);
      knell_report_contact(engine, &contact);
    }
    knell_update(engine, 1.0 / game_frames);
    knell_render(engine, mix.data(), mixed_each_frame, 2);
  });
}

enum class FramePart : std::uint8_t { engine, cues, drawing };

/// A second's share of one part of each frame, with every sound moving, the listener turning and 20 impacts a second.
Way captioned_frames(FramePart part) {
  return [part](const Input& input) {
    constexpr int seconds = 5;
    Engine engine;
    Access access{engine};
    Random random{input.seed};
    const Sound sound = Sound::zzfx(hum), knock = Sound::zzfx("zzfx(...[,,90,,,.2,4])");
    std::vector<Voice> voices(input.size);
    for (Voice& voice : voices)
      voice = engine.play(sound, {.position = Vec3{},
                                  .pitch = random.uniform(0.8F, 1.2F),
                                  .loop = true,
                                  .category = built_in_categories[1 + random.below(4)],
                                  .caption = "Machine " + std::to_string(random.next())});
    std::vector<float> mix(2 * mixed_each_frame);
    std::array<double, 3> spent{};
    for (int number = 0; number < seconds * game_frames; ++number) {
      const auto struck = circling<Vec3>(random.below(1000), 0);
      const double reading_the_clock = cpu_seconds([] {});
      spent[0] += cpu_seconds([&] {
        engine.set_listener({.forward = circling<Vec3>(0, -number)});
        for (std::size_t i = 0; i < voices.size(); ++i) engine.set_position(voices[i], circling<Vec3>(i, number));
        if (number % 3 == 0)
          engine.play(knock, {.position = struck, .kind = CueKind::impact, .material = Material::wood});
        engine.update(1.0 / game_frames);
        engine.render(mix);
      });
      spent[1] += cpu_seconds([&] { access.update(1.0 / game_frames); });
      spent[2] += cpu_seconds([&] { static_cast<void>(access.draw(1920, 1080)); });
      for (double& sum : spent) sum -= reading_the_clock;
    }
    return Cost{spent.at(static_cast<std::size_t>(part)) / seconds};
  };
}

}  // namespace

std::vector<Job> engine_jobs() {
  return {start_job("stereo", OutputMode::stereo),
          start_job("`hrtf`", OutputMode::hrtf),
          {.name = "load the KEMAR SOFA file; directions",
           .sizes = {710},
           .cpp = load_sofa,
           .c = load_sofa_in_c,
           .peer_name = "`mysofa_open`",
           .peer = load_sofa_in_libmysofa},
          {.name = "fit measured ears; directions", .sizes = {100, 1000, 10000}, .cpp = fit_random_ears},
          {.name = "a second of frames, with a move and a contact for each; emitters",
           .sizes = {25, 256, 2560},
           .cpp = play_frames,
           .c = play_frames_in_c},
          {.name = "a second of cues and captions; sounds",
           .sizes = {100, 1000, 10000},
           .cpp = captioned_frames(FramePart::cues),
           .peer_name = "the engine",
           .peer = captioned_frames(FramePart::engine)},
          {.name = "a second of the visualizer's draw lists; sounds",
           .sizes = {100, 1000, 10000},
           .cpp = captioned_frames(FramePart::drawing)}};
}

}  // namespace knell::bench
