#pragma once

#include <memory>

#include "knell/spatializer.hpp"

namespace knell {

/// A spatializer that takes blocks of `frames`: `inner` itself if it can, or else a wrapper that gathers them into the
/// size it needs. The wrapper delays the sound by less than one of `inner`'s frames. Prepare the result, not `inner`.
std::shared_ptr<Spatializer> with_frame_size(std::shared_ptr<Spatializer> inner, std::size_t frames);

}  // namespace knell
