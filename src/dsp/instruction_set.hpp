#pragma once

#include <cstdint>

namespace knell::dsp {

/// The Highway target that kernels really run on. The first call probes the processor, so make it off the audio thread.
std::int64_t running_target();

}  // namespace knell::dsp
