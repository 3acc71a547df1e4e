#include "codec.hpp"

#include <algorithm>

namespace knell {

std::int64_t skip_frames(Codec& codec, int channels, std::int64_t frames) {
  constexpr std::int64_t block_frames = 2048;
  std::vector<float> block(block_frames * channels);
  std::int64_t skipped = 0;
  while (skipped < frames) {
    const std::size_t got = codec.read(std::span{block}.first(std::min(block_frames, frames - skipped) * channels));
    if (got == 0) break;
    skipped += static_cast<std::int64_t>(got);
  }
  return skipped;
}

}  // namespace knell
