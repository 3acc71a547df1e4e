#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "knell/files.hpp"

namespace knell {

std::uint64_t wav_frame_bytes(const WavFormat& format);

/// All that comes before the samples. Its size does not depend on `frames`, so it can be rewritten in place. With no
/// count it says "up to the end of the file", as a pipe needs.
std::string wav_header(const WavFormat& format, std::optional<std::uint64_t> frames);

}  // namespace knell
