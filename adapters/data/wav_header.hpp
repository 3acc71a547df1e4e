#pragma once

#include "knell/data.hpp"

namespace knell {

/// All that comes before the samples. Its size does not depend on `frames`, so it can be rewritten in place. With no
/// count it says "up to the end of the file", as a pipe needs.
std::string wav_header(const WavFormat& format, std::optional<std::uint64_t> frames);
/// True for a file written with `WavFormat::is_export`, of which no byte has changed.
bool is_unchanged_export(const std::filesystem::path& file);

}  // namespace knell
