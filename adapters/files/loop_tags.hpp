#pragma once

#include <optional>

#include "codec.hpp"

namespace knell {

/// The loop that LOOPSTART, with LOOPLENGTH or LOOPEND, gives, whether or not it lies within the sound. The error
/// names a tag that is not a count of frames.
Result<std::optional<LoopRange>> loop_from_tags(const AudioSurvey& survey);

}  // namespace knell
