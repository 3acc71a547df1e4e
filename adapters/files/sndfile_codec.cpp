#include "sndfile_codec.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>

namespace knell {

SndfileCodec::SndfileCodec(ByteReader& bytes, const SndfileQuirks& quirks) : bytes_(bytes), quirks_(quirks) {
  SF_VIRTUAL_IO io{};
  io.get_filelen = [](void* self) -> sf_count_t { return static_cast<SndfileCodec*>(self)->bytes_.size(); };
  io.tell = [](void* self) -> sf_count_t { return static_cast<SndfileCodec*>(self)->bytes_.tell(); };
  io.seek = [](sf_count_t offset, int whence, void* self) -> sf_count_t {
    return static_cast<SndfileCodec*>(self)->bytes_.seek(offset, whence);
  };
  io.read = [](void* out, sf_count_t count, void* self) {
    return static_cast<SndfileCodec*>(self)->read_bytes(out, count);
  };

  // libsndfile keeps the outcome of the last open in a global.
  static std::mutex opening;
  const std::scoped_lock lock{opening};
  bytes.seek(0, SEEK_SET);
  file_ = sf_open_virtual(&io, SFM_READ, &info_, this);
  if (file_ == nullptr) error_ = sf_strerror(nullptr);
}

SndfileCodec::~SndfileCodec() {
  if (file_ != nullptr) sf_close(file_);
}

sf_count_t SndfileCodec::read_bytes(void* out, sf_count_t count) {
  const std::int64_t from = bytes_.tell();
  const auto got = static_cast<sf_count_t>(bytes_.read(out, static_cast<std::size_t>(std::max<sf_count_t>(count, 0))));
  if (const auto blank = quirks_.blank_length_at) {
    for (auto at = std::max(*blank, from); at < std::min<std::int64_t>(*blank + 4, from + got); ++at) {
      static_cast<unsigned char*>(out)[at - from] = 0xFF;
    }
  }
  return got;
}

Result<AudioSurvey> SndfileCodec::survey(const std::string& kind) {
  if (!good()) return Error{"cannot decode this " + kind + " file: " + error_};
  AudioSurvey survey{.format = {.channels = info_.channels, .rate = info_.samplerate, .frames = info_.frames}};
  SF_INSTRUMENT instrument{};
  if (sf_command(file_, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) == SF_TRUE && instrument.loop_count > 0) {
    survey.format.loop = LoopRange{instrument.loops[0].start, instrument.loops[0].end};
  }
  survey.open = [quirks = quirks_](ByteReader& bytes) { return open_codec<SndfileCodec>(bytes, quirks); };
  return survey;
}

std::size_t SndfileCodec::read(std::span<float> interleaved) {
  const sf_count_t got = sf_readf_float(file_, interleaved.data(), std::ssize(interleaved) / info_.channels);
  return static_cast<std::size_t>(std::max<sf_count_t>(got, 0));
}

bool SndfileCodec::seek(std::int64_t frame) {
  const std::int64_t run_up = std::min(frame, quirks_.run_up);
  // Only a fresh decoder gives the very first samples exactly.
  if (quirks_.run_up > 0 && run_up == frame) return false;
  return sf_seek(file_, frame - run_up, SEEK_SET) == frame - run_up &&
         skip_frames(*this, info_.channels, run_up) == run_up;
}

}  // namespace knell
