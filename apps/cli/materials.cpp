#include <algorithm>

#include "inputs.hpp"
#include "knell/device.hpp"
#include "knell/impact.hpp"
#include "render.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

Samples soft_medium_and_hard(const Timbre& timbre) {
  constexpr double shortest_beat = 0.6, pause = 0.1;  // Seconds.
  Samples all;
  for (const float strength : {0.25F, 0.6F, 1.0F}) {
    Samples hit = synthesize_impact(timbre, {.strength = strength});
    hit.interleaved.resize(static_cast<std::size_t>(
        std::max(static_cast<double>(hit.frames()) + pause * hit.rate, shortest_beat * hit.rate)));
    all.rate = hit.rate;
    all.interleaved.insert(all.interleaved.end(), hit.interleaved.begin(), hit.interleaved.end());
  }
  return all;
}

/// The booth is sealed and does not ring, so that the wood alone makes the difference.
Scene circling_knock(bool in_wooden_booth) {
  constexpr float period = 4, inside = 0.8F, outside = 0.9F;
  Scene scene{.duration = period, .acoustics = {.reverb = false, .echoes = false}};
  scene.emitters.push_back({.sound = impact_sound(scene.materials[Material::wood], {.strength = 0.9F}),
                            .options = {.position = Vec3{0, 0, -2}},
                            .every = period / 12,
                            .orbit = SceneOrbit{.period = period}});
  if (!in_wooden_booth) return scene;
  for (float Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    MeshBox low{{-outside, -outside, -outside}, {outside, outside, outside}, Material::wood}, high = low;
    low.max.*axis = -inside;
    high.min.*axis = inside;
    scene.geometry.insert(scene.geometry.end(), {{.box = low}, {.box = high}});
  }
  return scene;
}

}  // namespace

Outcome materials(const Arguments& arguments) {
  const std::filesystem::path folder = path_from_utf8(arguments.input);
  if (const Status capped = obey_simd_variable(); !capped) return capped;
  if (const Status made = make_folder(folder); !made) return made;
  catch_interruptions();
  Outcome outcome;
  const auto is_free = [&](const std::filesystem::path& file) {
    const Status allowed = FilesRead{}.batch_may_replace(file);
    if (!allowed) say(allowed.error().message);
    if (!allowed) outcome.code = Outcome::failed;
    return static_cast<bool>(allowed);
  };
  const MaterialTable table;
  for (const MaterialDesc& material : table.all()) {
    const std::filesystem::path file = folder / (material.name + ".wav");
    if (!is_free(file)) continue;
    const Sound hits = Sound::from_samples(soft_medium_and_hard(material.timbre));
    const Status written = export_wav(hits, file, [](double) { return carry_on(); }, arguments.float_samples ? 32 : 0);
    if (!written) return written;
    print_line(to_utf8(file));
  }
  for (const bool behind_wood : {false, true}) {
    const std::filesystem::path file = folder / (behind_wood ? "knock_circling_behind_wood.wav" : "knock_circling.wav");
    if (!is_free(file)) continue;
    Arguments rendering = arguments;
    rendering.output = to_utf8(file);
    rendering.is_batch = true;
    Scene scene = circling_knock(behind_wood);
    obey_mode_and_seed(scene, arguments);
    if (const Status rendered = render_scene(std::move(scene), rendering); !rendered) return rendered;
    print_line(rendering.output);
  }
  return outcome;
}

}  // namespace knell::cli
