#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "knell/access_settings.hpp"
#include "knell/result.hpp"

/// The player's settings on disk, usually as `accessibility.json`. Link `knell::data`.
namespace knell {

/// A file that is missing or empty gives the defaults, and one that is not JSON gives an error. A bad value or an
/// unknown key spoils only itself, and is described in `faults`.
Result<AccessSettings> load_access_settings(const std::filesystem::path& file,
                                            std::vector<std::string>* faults = nullptr);

/// Makes the folder if need be, and changes only the settings that differ, so comments and unknown keys stay. A file
/// that is not JSON is first copied beside itself, with `.damaged` added to its name.
Status save_access_settings(const std::filesystem::path& file, const AccessSettings& settings);

class Access;

/// Loads and applies them. All the good values apply; each fault is logged, and the first is returned.
Status use_access_file(Access& access, const std::filesystem::path& file);

}  // namespace knell
