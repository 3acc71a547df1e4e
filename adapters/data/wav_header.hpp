#pragma once

#include "knell/data.hpp"

namespace knell {

/// All that comes before the samples. Its size does not depend on `frames`, so it can be rewritten in place. With no
/// count it says "up to the end of the file", as a pipe needs.
std::string wav_header(const WavFormat& format, std::optional<std::uint64_t> frames);

}  // namespace knell
