#pragma once

#include <filesystem>
#include <string>

#include "commands.hpp"
#include "knell/internal/exporting.hpp"
#include "knell/scene.hpp"

namespace knell::cli {

/// By its name or, for any other `.json` file, by its keys.
bool is_scene(const std::string& input);
/// With its sounds made, and the arguments' mode and seed. Fails if it reads one of their outputs.
Result<Scene> open_scene(const Arguments& arguments);
void obey_mode_and_seed(Scene& scene, const Arguments& arguments);
/// With its samples made.
Result<Sound> open_sound(const std::string& input);
/// Under the sound's name, unless the remark already starts with it.
void say_warnings(std::string_view input, std::span<const std::string> warnings);

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);
/// Wrong usage if the input and the outputs are not all different files.
Outcome check_outputs_differ(const Arguments& arguments);
/// Fails if an output is among the files that have been read.
Status check_inputs_spared(const FilesRead& read, const Arguments& arguments);
Status make_folder(const std::filesystem::path& folder);

inline WavEncoding wav_encoding(const Arguments& arguments) {
  return arguments.float_samples ? WavEncoding::float32 : WavEncoding::pcm16;
}

}  // namespace knell::cli
