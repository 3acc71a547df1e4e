#pragma once

#include <filesystem>
#include <string_view>

#include "knell/mix.hpp"
#include "knell/result.hpp"
#include "knell/sound_file.hpp"

/// A mix as data: `*.mix.json`. Part of knell::data.
namespace knell {

inline constexpr int mix_file_format = 1;

/// Its materials build on `context.materials`, and the sounds that they name are loaded.
Result<Mix> load_mix(const std::filesystem::path& file, SoundContext context = {});
/// `source` names the text in errors. Its paths are relative to `context.folder`.
Result<Mix> parse_mix(std::string_view text, std::string_view source, const SoundContext& context = {});
/// One category's object, as it stands in a mix file.
Result<BusSettings> parse_bus_settings(std::string_view text, std::string_view source, Category category);

/// True for a name that ends in `.mix.json`, in any letter case.
bool is_mix_file_name(const std::filesystem::path& file);
/// The mix file in a folder, or an empty path if it has none. Two are an error.
Result<std::filesystem::path> mix_file_in(const std::filesystem::path& folder);
/// That of the nearest folder that has one, from `folder` upward.
Result<std::filesystem::path> nearest_mix_file(const std::filesystem::path& folder);

}  // namespace knell
