#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "knell/result.hpp"

namespace knell {

inline constexpr int min_sound_rate = 1000;    ///< Hertz.
inline constexpr int max_sound_rate = 768000;  ///< Hertz.
inline constexpr int max_sound_channels = 8;
/// The most samples, over all channels, that one sound holds in memory: 46 minutes of 48 kHz stereo.
inline constexpr std::int64_t max_samples_in_memory = std::int64_t{1} << 28;

/// In frames; the end is exclusive.
struct LoopRange {
  std::int64_t start = 0, end = 0;
  bool ping_pong = false;  ///< It plays forward and backward in turn.
  friend bool operator==(const LoopRange&, const LoopRange&) = default;
};

/// How channels hold a sound field. knell plays its first order.
enum class Ambisonics : std::uint8_t {
  none,   ///< The channels are speakers' feeds.
  fuma,   ///< As in an `.amb` file: W X Y, then Z if the count is even, with W at -3 dB.
  ambix,  ///< ACN order with SN3D weights: W Y Z X.
};

/// Unless `speakers` says otherwise, channels are in WAV's usual order: L R; L R C; L R Ls Rs; L R C Ls Rs; L R C LFE
/// Ls Rs; L R C LFE Cs Ls Rs; L R C LFE Lb Rb Ls Rs.
struct AudioFormat {
  int channels = 1;
  int rate = 48000;
  std::int64_t frames = 0;
  std::optional<LoopRange> loop{};
  /// A WAV channel mask, with a bit for each channel. It counts only above two channels.
  std::uint32_t speakers = 0;
  Ambisonics ambisonics = Ambisonics::none;  ///< FuMa needs three channels and AmbiX four.
  int bits = 0;                              ///< Of each sample in the file. 0 if it is lossy or generated.

  double seconds() const { return static_cast<double>(frames) / rate; }
};

/// Audio in memory.
struct Samples {
  int channels = 1;
  int rate = 48000;
  std::vector<float> interleaved{};

  std::int64_t frames() const { return static_cast<std::int64_t>(interleaved.size()) / channels; }
};

/// Reads audio in order. One thread uses a decoder at a time, and never the audio thread.
class Decoder {
 public:
  virtual ~Decoder() = default;

  /// `frames` is exactly what reading to the end gives.
  virtual AudioFormat format() const = 0;
  /// Fills `interleaved` with whole frames and returns how many; fewer than fit means the end.
  virtual Result<std::size_t> read(std::span<float> interleaved) = 0;
  /// The next read starts at exactly this frame.
  virtual Status seek(std::int64_t frame) = 0;
};

/// Opens a fresh decoder at frame 0. Each streamed voice gets its own, so any thread may call this.
using DecoderFactory = std::function<Result<std::unique_ptr<Decoder>>()>;

}  // namespace knell
