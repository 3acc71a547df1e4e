#include <mpg123.h>

#include <algorithm>
#include <cstdio>

#include "../codec.hpp"

namespace knell {
namespace {

/// What lets a fresh decoder seek exactly without scanning the file again.
struct Mp3Layout {
  int channels = 0;
  long rate = 0;
  std::int64_t lead = 0;  ///< Frames that the encoder and the decoder add at the start.
  std::vector<off_t> index{};
  off_t index_step = 0;
};

struct Mp3Scan {
  std::int64_t blocks = 0;
  std::int64_t first_byte = 0, end_byte = 0;
  std::int64_t joined = 0;  ///< Blocks that begin just where the one before ends.
  bool rate_changes = false;
};

/// libmpg123. The encoder's padding is trimmed here, because the library stops trimming a file that is cut short once
/// it has scanned it, and decoders that had not would then disagree about where each frame lies.
class Mp3Codec final : public Codec {
 public:
  explicit Mp3Codec(ByteReader& bytes) : bytes_(bytes) {
    mpg123_handle* const handle = handle_.get();
    mpg123_param(handle, MPG123_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_AUTO_RESAMPLE, 0);
    // At the lowest bit rates a block draws on the bytes of twenty or more before it.
    mpg123_param(handle, MPG123_PREFRAMES, 32, 0);
    mpg123_param(handle, MPG123_RESYNC_LIMIT, 1 << 18, 0);
    const auto on_read = [](void* reader, void* out, std::size_t count) {
      return static_cast<mpg123_ssize_t>(static_cast<ByteReader*>(reader)->read(out, count));
    };
    const auto on_seek = [](void* reader, off_t offset, int whence) {
      return static_cast<off_t>(static_cast<ByteReader*>(reader)->seek(offset, whence));
    };
    mpg123_replace_reader_handle(handle, on_read, on_seek, nullptr);
    bytes.seek(0, SEEK_SET);
    int encoding = 0;
    good_ = mpg123_open_handle(handle, &bytes) == MPG123_OK &&
            mpg123_getformat(handle, &layout_.rate, &layout_.channels, &encoding) == MPG123_OK &&
            mpg123_format_none(handle) == MPG123_OK &&
            mpg123_format(handle, layout_.rate, layout_.channels, MPG123_ENC_FLOAT_32) == MPG123_OK;
  }

  Mp3Codec(ByteReader& bytes, Mp3Layout layout) : Mp3Codec(bytes) {
    layout_.lead = layout.lead;
    good_ = good_ &&
            mpg123_set_index(handle_.get(), layout.index.data(), layout.index_step, layout.index.size()) == MPG123_OK &&
            skip_frames(*this, layout.channels, layout.lead) == layout.lead;
  }

  bool good() const { return good_; }

  std::optional<AudioSurvey> survey(std::int64_t start) {
    // With no size to guess from, only a Xing or Info header gives a length.
    mpg123_set_filesize(handle_.get(), 0);
    const std::int64_t promised = mpg123_length(handle_.get());
    const int block_frames = mpg123_spf(handle_.get());
    const Mp3Scan found = scan();
    // Any large file holds a few things that look like blocks.
    if (found.blocks == 0 || (promised <= 0 && found.first_byte != start && found.joined < 8)) return std::nullopt;

    std::int64_t end = found.blocks * block_frames;
    AudioSurvey survey{.tags = tags()};
    if (promised > end || bytes_.peek(found.end_byte, 1) == "\xFF") survey.fault = cut_short_fault;
    if (found.rate_changes) survey.fault = "the rate changes part-way";
    if (const long delay = state(MPG123_ENC_DELAY); delay >= 0) {
      const long decoder_delay = std::max(0L, state(MPG123_DEC_DELAY));
      layout_.lead = delay + decoder_delay;
      if (promised >= end) end = std::min(end, promised - state(MPG123_ENC_PADDING) + decoder_delay);
    }
    survey.format = {
        .channels = layout_.channels, .rate = static_cast<int>(layout_.rate), .frames = end - layout_.lead};

    off_t* index = nullptr;
    std::size_t index_size = 0;
    mpg123_index(handle_.get(), &index, &layout_.index_step, &index_size);
    layout_.index.assign(index, index + index_size);
    survey.open = [layout = layout_](ByteReader& bytes) { return open_codec<Mp3Codec>(bytes, layout); };
    return survey;
  }

  std::size_t read(std::span<float> interleaved) override {
    std::size_t bytes = 0;
    while (mpg123_read(handle_.get(), interleaved.data(), interleaved.size_bytes(), &bytes) == MPG123_NEW_FORMAT &&
           bytes == 0) {
    }
    return bytes / sizeof(float) / layout_.channels;
  }

  bool seek(std::int64_t frame) override {
    const auto target = static_cast<off_t>(frame + layout_.lead);
    return mpg123_seek(handle_.get(), target, SEEK_SET) == target;
  }

 private:
  /// Walks the blocks without decoding them, which fills the library's index.
  Mp3Scan scan() {
    Mp3Scan found{.first_byte = mpg123_framepos(handle_.get())};
    int step = MPG123_OK;
    for (mpg123_frameinfo block{}; step == MPG123_OK || step == MPG123_NEW_FORMAT; ++found.blocks) {
      if (mpg123_info(handle_.get(), &block) != MPG123_OK) break;
      found.rate_changes = block.rate != layout_.rate;
      if (found.rate_changes) break;
      const std::int64_t at = mpg123_framepos(handle_.get());
      found.joined += at == found.end_byte ? 1 : 0;
      found.end_byte = at + block.framesize;
      step = mpg123_framebyframe_next(handle_.get());
    }
    return found;
  }

  long state(mpg123_state key) {
    long value = -1;
    mpg123_getstate(handle_.get(), key, &value, nullptr);
    return value;
  }

  /// ID3's TXXX frames.
  std::vector<std::string> tags() {
    mpg123_id3v2* id3 = nullptr;
    std::vector<std::string> tags;
    if (mpg123_id3(handle_.get(), nullptr, &id3) != MPG123_OK || id3 == nullptr) return tags;
    for (const mpg123_text& tag : std::span{id3->extra, id3->extras}) {
      if (tag.description.fill > 0 && tag.text.fill > 0)
        tags.push_back(std::string{tag.description.p} + "=" + tag.text.p);
    }
    return tags;
  }

  ByteReader& bytes_;
  Mp3Layout layout_;
  bool good_ = false;
  std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> handle_{mpg123_new(nullptr, nullptr), mpg123_delete};
};

}  // namespace

Result<AudioSurvey> survey_mp3(ByteReader& bytes, std::int64_t start) {
  Mp3Codec codec{bytes};
  auto survey = codec.good() ? codec.survey(start) : std::nullopt;
  if (!survey) return Error{"not a WAV, AIFF, CAF, FLAC, Ogg or MP3 file"};
  return std::move(*survey);
}

}  // namespace knell
