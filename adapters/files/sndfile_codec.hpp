#pragma once

#include <sndfile.h>

#include <optional>

#include "codec.hpp"

namespace knell {

struct SndfileQuirks {
  /// Frames decoded ahead of a seek's target, for a codec whose output depends on what came before.
  std::int64_t run_up = 0;
  /// Where a WAV holds a length that was never filled in, which is then read as "to the end".
  std::optional<std::int64_t> blank_length_at{};
};

/// libsndfile, which reads WAV and Opus.
class SndfileCodec final : public Codec {
 public:
  SndfileCodec(ByteReader& bytes, const SndfileQuirks& quirks);
  ~SndfileCodec() override;

  bool good() const { return file_ != nullptr; }
  /// The format as the header gives it. `kind` names the file's kind in an error.
  Result<AudioSurvey> survey(const std::string& kind);
  std::size_t read(std::span<float> interleaved) override;
  bool seek(std::int64_t frame) override;

 private:
  sf_count_t read_bytes(void* out, sf_count_t count);

  ByteReader& bytes_;
  SndfileQuirks quirks_;
  SF_INFO info_{};
  SNDFILE* file_ = nullptr;
  std::string error_;
};

}  // namespace knell
