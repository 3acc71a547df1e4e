#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "byte_reader.hpp"
#include "knell/samples.hpp"

namespace knell {

/// One library's decoder, as it comes. `ExactDecoder` makes up for where it falls short.
class Codec {
 public:
  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  /// Returns the frames given, which is 0 only when there are no more.
  virtual std::size_t read(std::span<float> interleaved) = 0;
  /// After a failure the codec is of no further use.
  virtual bool seek(std::int64_t frame) = 0;
  /// Whether it has given silence for blocks that it could not decode.
  virtual bool has_filled_gaps() const { return false; }
};

/// What one look through a file finds. Each of its decoders then starts from this, without looking again.
struct AudioSurvey {
  AudioFormat format{};
  /// The reader outlives the codec. Null on failure.
  std::function<std::unique_ptr<Codec>(ByteReader&)> open{};
  std::int64_t hidden_bytes = 0;  ///< At the file's start, which that reader must not show.
  /// For each channel in WAV's order, its place in the codec's frames. Empty if the two agree.
  std::vector<std::uint8_t> channel_order{};
  /// Frames decoded ahead of a seek's target, for a codec whose output depends on what came before.
  std::int64_t run_up = 0;
  std::vector<std::string> tags{};  ///< As "NAME=value".
  std::string fault{};              ///< Why the file gives less than it should.
};

inline constexpr const char* cut_short_fault = "the file is cut short";

/// Decodes and drops up to `frames`. Returns how many there were.
std::int64_t skip_frames(Codec& codec, int channels, std::int64_t frames = std::numeric_limits<std::int64_t>::max());

/// A codec that is not `good()` becomes null.
template <class Kind, class... Arguments>
std::unique_ptr<Kind> open_codec(Arguments&&... arguments) {
  auto codec = std::make_unique<Kind>(std::forward<Arguments>(arguments)...);
  return codec->good() ? std::move(codec) : nullptr;
}

/// The first loop in the body of a WAV's `smpl` chunk.
std::optional<LoopRange> loop_from_smpl(std::string_view chunk, ByteOrder order = ByteOrder::little);
/// Gives the survey its loop, cut to the frames that there are. The error is why the file's own was left out.
Status settle_loop(AudioSurvey& survey);

Result<AudioSurvey> survey_wav(ByteReader& bytes);
Result<AudioSurvey> survey_flac(ByteReader& bytes);
Result<AudioSurvey> survey_ogg(ByteReader& bytes);
/// `kind` names the file's kind in an error.
Result<AudioSurvey> survey_with_sndfile(ByteReader& bytes, const std::string& kind);
/// `start` is where the audio should begin, past any tag. MP3 has no signature, so this judges whatever is left over.
Result<AudioSurvey> survey_mp3(ByteReader& bytes, std::int64_t start);

}  // namespace knell
