#include <fmt/core.h>

#include <random>
#include <utility>

#include "inputs.hpp"
#include "knell/internal/json.hpp"
#include "knell/internal/text.hpp"
#include "knell/sound_file.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

Outcome not_a_sound(const std::string& input) { return Error{input + ": this is a scene, and a sound is needed"}; }

/// Follows a sound file that wraps another to the innermost, and keeps the settings that all of them add up to.
Result<SoundDesc> load_unwrapped(const std::string& input) {
  Result<SoundDesc> desc = load_sound_desc(input);
  if (!desc || !std::holds_alternative<FileSource>(desc->source) || is_audio_file_name(path_from_utf8(input)))
    return desc;
  const Result<Sound> sound = open_sound(input);
  if (!sound) return sound.error();
  // An audio file leads to itself.
  for (std::size_t depth = 0; depth <= max_sound_nesting; ++depth) {
    const auto* file = std::get_if<FileSource>(&desc->source);
    if (file == nullptr) break;
    Result<SoundDesc> inner = load_sound_desc(to_utf8(file->path), file->folder);
    if (!inner) return inner;
    if (!desc->material.empty()) inner->material = desc->material;
    desc = std::move(inner);
  }
  desc->settings = sound->settings();
  if (auto* params = std::get_if<ZzfxParams>(&desc->source))
    params->randomness = as_written(std::exchange(desc->settings.pitch_randomness, 0.0F));
  return desc;
}

/// `desc` holds ZzFX parameters.
Outcome print_and_save(const SoundDesc& desc, const Arguments& arguments) {
  if (const std::string& output = arguments.output; !output.empty()) {
    const std::filesystem::path file = path_from_utf8(output);
    if (!equal_ignoring_case(to_utf8(file.extension()), ".json") || is_scene_file_name(file))
      return {Outcome::wrong_usage, output + ": end the name in .sound.json; `knell render` writes WAV files"};
    if (const Status saved = save_sound_desc(desc, file); !saved) return saved;
  }
  ZzfxParams params = std::get<ZzfxParams>(desc.source);
  if (desc.settings.pitch_randomness != 0) params.randomness = as_written(desc.settings.pitch_randomness);
  say_warnings(arguments.input, desc.warnings);
  print_line(write_zzfx_line(params));
  return {};
}

}  // namespace

Outcome info(const Arguments& arguments) {
  if (is_scene(arguments.input)) return not_a_sound(arguments.input);
  const Result<Sound> sound = open_sound(arguments.input);
  if (!sound) return sound.error();
  const Result<AudioFormat> format = sound->format();
  if (!format) return format.error();
  say_warnings(arguments.input, sound->warnings());
  const std::optional<LoopRange>& loop = format->loop;
  if (arguments.json) {
    print(write_json(Json::Object{{"channels", format->channels},
                                  {"rate", format->rate},
                                  {"frames", format->frames},
                                  {"loop_start", loop ? Json(loop->start) : Json()},
                                  {"loop_end", loop ? Json(loop->end) : Json()}}));
    return {};
  }
  print_line(fmt::format("channels  {}", format->channels));
  print_line(fmt::format("rate      {} Hz", format->rate));
  print_line(fmt::format("frames    {} ({:.3f} s)", format->frames, format->seconds()));
  print_line(loop ? fmt::format("loop      frames {} to {}", loop->start, loop->end) : "loop      none");
  return {};
}

Outcome zzfx(const Arguments& arguments) {
  if (is_scene(arguments.input)) return not_a_sound(arguments.input);
  const FilesRead read;
  const Result<SoundDesc> desc = load_unwrapped(arguments.input);
  if (!desc) return desc.error();
  if (const Status spared = check_inputs_spared(read, arguments); !spared) return spared;
  if (!std::holds_alternative<ZzfxParams>(desc->source))
    return Error{arguments.input + ": this is not a ZzFX sound, so it has no line"};
  return print_and_save(*desc, arguments);
}

Outcome new_sound(const Arguments& arguments) {
  const std::uint64_t seed = arguments.seed ? *arguments.seed : std::random_device{}();
  if (equal_ignoring_case(arguments.input, "random")) return print_and_save({randomize_zzfx(seed)}, arguments);
  if (const std::optional<ZzfxPreset> preset = find_zzfx_preset(arguments.input))
    return print_and_save({zzfx_preset(*preset, seed)}, arguments);
  std::vector<std::string_view> known(zzfx_preset_names.begin(), zzfx_preset_names.end());
  known.emplace_back("random");
  return {Outcome::wrong_usage, "unknown preset " + in_quotes(arguments.input) + suggestion(arguments.input, known)};
}

}  // namespace knell::cli
