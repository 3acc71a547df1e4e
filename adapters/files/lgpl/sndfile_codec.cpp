#include <sndfile.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "../codec.hpp"

namespace knell {
namespace {

class SndfileCodec final : public Codec {
 public:
  explicit SndfileCodec(ByteReader& bytes) {
    SF_VIRTUAL_IO io{};
    io.get_filelen = [](void* reader) -> sf_count_t { return static_cast<ByteReader*>(reader)->size(); };
    io.tell = [](void* reader) -> sf_count_t { return static_cast<ByteReader*>(reader)->tell(); };
    io.seek = [](sf_count_t offset, int whence, void* reader) -> sf_count_t {
      return static_cast<ByteReader*>(reader)->seek(offset, whence);
    };
    io.read = [](void* out, sf_count_t count, void* reader) {
      return static_cast<sf_count_t>(static_cast<ByteReader*>(reader)->read(out, std::max<sf_count_t>(count, 0)));
    };
    // libsndfile keeps the outcome of the last open in a global.
    static std::mutex opening;
    const std::scoped_lock lock{opening};
    bytes.seek(0, SEEK_SET);
    file_.reset(sf_open_virtual(&io, SFM_READ, &info_, &bytes));
    if (!file_) error_ = sf_strerror(nullptr);
  }

  bool good() const { return file_ != nullptr; }

  Result<AudioSurvey> survey(const std::string& kind) {
    if (!good()) return Error{"cannot decode this " + kind + " file: " + error_};
    AudioSurvey survey{.format = {.channels = info_.channels, .rate = info_.samplerate, .frames = info_.frames},
                       .open = open_codec<SndfileCodec, ByteReader&>};
    if (info_.frames == SF_COUNT_MAX) survey.format.frames = skip_frames(*this, info_.channels);
    return survey;
  }

  std::size_t read(std::span<float> interleaved) override {
    const sf_count_t got = sf_readf_float(file_.get(), interleaved.data(), std::ssize(interleaved) / info_.channels);
    return static_cast<std::size_t>(std::max<sf_count_t>(got, 0));
  }

  bool seek(std::int64_t frame) override { return sf_seek(file_.get(), frame, SEEK_SET) == frame; }

 private:
  SF_INFO info_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
  std::string error_;
};

}  // namespace

Result<AudioSurvey> survey_with_sndfile(ByteReader& bytes, const std::string& kind) {
  return SndfileCodec{bytes}.survey(kind);
}

}  // namespace knell
