#pragma once

#include <filesystem>

#include "knell/access_settings.hpp"
#include "knell/result.hpp"

/// The player's settings on disk, usually as `accessibility.json`. Link `knell::data`.
namespace knell {

/// A file that is not there gives the defaults. A damaged one gives an error with the place and the cause.
Result<AccessSettings> load_access_settings(const std::filesystem::path& file);

/// Makes the folder if need be, and keeps the file's comments. It refuses to replace a damaged file, which may hold
/// settings that took the player a long time to find.
Status save_access_settings(const std::filesystem::path& file, const AccessSettings& settings);

class Access;

/// Loads and applies them. With a damaged file, the defaults apply and the message is logged as well as returned.
Status use_access_file(Access& access, const std::filesystem::path& file);

}  // namespace knell
