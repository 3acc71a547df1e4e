#pragma once

#include <filesystem>
#include <fstream>

#include "knell/result.hpp"

namespace knell {

/// Opens a file's bytes. The error gives the cause, without the file's name.
Result<std::ifstream> open_input_file(const std::filesystem::path& path);

}  // namespace knell
