#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "knell/math.hpp"
#include "knell/result.hpp"

namespace knell {

inline constexpr std::size_t max_spatializer_frames = 4096;

struct SpatializerSetup {
  int rate = 48000;
  std::size_t frames = 0;   ///< In every block.
  std::size_t sources = 0;  ///< `SpatialBlock::source` stays below this.
  std::size_t buses = 0;    ///< `SpatialBus::index` stays below this.
};

/// One block of a voice, an echo or another room's reverb, with distance, walls and air already applied.
struct SpatialBlock {
  std::span<const float> samples{};
  std::uint32_t source = 0;  ///< Stays the same while it sounds, for keeping state.
  bool first = false;        ///< A new sound on this source: forget the old state, and do not glide to the direction.
  Vec3 direction{0, 0, -1};  ///< Unit length, at the block's end: +X right, +Y up, -Z ahead.
  float spread = 0;          ///< 0 is a point; 1 is all round the head, the same in both ears.
};

/// Where blocks are summed. Each category has one.
struct SpatialBus {
  std::uint32_t index = 0;
  std::span<float> left{}, right{};
};

/// Turns directions into two ears. A source at unit level should give unit power over both, averaged over directions.
class Spatializer {
 public:
  virtual ~Spatializer() = default;

  /// The block size that it needs, up to `max_spatializer_frames`, or 0 for any. A size that does not divide 128 delays
  /// its sound by up to one block.
  virtual std::size_t frame_size() const { return 0; }
  /// Game thread, once. Make all state here.
  virtual Status prepare(const SpatializerSetup& setup) = 0;
  /// Audio thread. Adds the block to the bus. A source that has ended gets silent blocks for at least 5 ms.
  virtual void add(const SpatialBlock& block, const SpatialBus& bus) = 0;
  /// Audio thread, after a bus's last block, and for at least 50 ms after its last source: for work that sources
  /// share. All of one bus's calls come before the next bus's.
  virtual void finish(const SpatialBus& /*bus*/) {}
};

}  // namespace knell
