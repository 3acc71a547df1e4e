#include <algorithm>

#include "knell/data.hpp"
#include "knell/internal/text.hpp"
#include "knell/sound_file.hpp"

namespace knell {
namespace {

constexpr std::string_view sound_file_ending = ".sound.json";

}  // namespace

bool is_sound_file_name(const std::filesystem::path& file) {
  return ends_with_ignoring_case(to_utf8(file), sound_file_ending);
}
bool is_mres_file_name(const std::filesystem::path& file) { return ends_with_ignoring_case(to_utf8(file), ".mres"); }

bool is_audio_file_name(const std::filesystem::path& file) {
  constexpr std::array endings{".wav",  ".wave", ".bwf", ".rf64", ".bw64", ".w64", ".amb",  ".aif",
                               ".aiff", ".aifc", ".caf", ".flac", ".ogg",  ".oga", ".opus", ".mp3"};
  const std::string name = to_utf8(file);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return ends_with_ignoring_case(name, ending); });
}

bool is_playable_file_name(const std::filesystem::path& file) {
  return is_sound_file_name(file) || is_mres_file_name(file) || is_audio_file_name(file);
}

bool is_line_and_no_file(std::string_view sound, const std::filesystem::path& folder) {
  return looks_like_zzfx_line(sound) && !file_info(folder / path_from_utf8(sound));
}

std::string sound_name(const std::filesystem::path& file) {
  if (!is_sound_file_name(file)) return to_utf8(file.stem());
  const std::string name = to_utf8(file.filename());
  return name.substr(0, name.size() - sound_file_ending.size());
}

}  // namespace knell
