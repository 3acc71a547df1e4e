#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "knell/result.hpp"

namespace knell {

enum class OutputMode : std::uint8_t {
  stereo,
  mono,
  binaural,  ///< A model of the head, for headphones.
  hrtf,      ///< Measured ears, for headphones.
  steam,     ///< Steam Audio's `Spatializer`, once it is set. Without one, `hrtf`.
  surround_5_1,
  surround_7_1,
  custom,  ///< The game's own `Spatializer`. Without one, `hrtf`.
};

/// "stereo", "mono", "binaural", "hrtf", "steam", "5.1", "7.1" or "custom".
std::string_view name_of(OutputMode mode);
/// Takes any letter case. The error lists the modes.
Result<OutputMode> parse_output_mode(std::string_view name);
/// 1, 2, 6 (L R C LFE Ls Rs) or 8 (L R C LFE Lb Rb Ls Rs).
int channels_of(OutputMode mode);

/// Copies interleaved frames from one channel count (1 to 8) to another, folding down as the mixer does.
void convert_channels(std::span<const float> in, int in_channels, std::span<float> out, int out_channels);

/// A game's own processing on a category's bus. It runs on the audio thread, so it must not lock, allocate or wait.
class Effect {
 public:
  virtual ~Effect() = default;
  /// One pointer a channel, each to `frames` samples to change in place. What is not finite afterwards becomes 0.
  virtual void process(std::span<float* const> channels, std::size_t frames) = 0;
};

/// Receives the finished mix, as a recorder does.
class OutputTap {
 public:
  virtual ~OutputTap() = default;
  /// Runs inside `render()`. `may_wait` is true only off the audio thread: in `update()` or `render_offline()`.
  virtual void write(std::span<const float> interleaved, int channels, bool may_wait) = 0;
};

/// The instruction set that the kernels use: "AVX-512", "AVX2", "SSE4", "NEON", "WASM" or "scalar".
std::string_view instruction_set();
/// Caps it for the whole process at "avx512", "avx2", "sse4" or "scalar". Call it while no engine is rendering.
Status limit_instruction_set(std::string_view name);

}  // namespace knell
