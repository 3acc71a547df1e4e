#pragma once

#include <vector>

#include "knell/zzfx.hpp"

namespace knell::test {

/// ZzFX 1.4.0 a sample at a time, in doubles, with the C library's functions. A NaN becomes 0 at the end.
std::vector<float> plain_zzfx(const ZzfxParams& params);

}  // namespace knell::test
