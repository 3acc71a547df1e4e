#include <FLAC/stream_decoder.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "../codec.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

/// RFC 9639, section 8.6.2.
void take_speakers(std::string_view tag, AudioFormat& format) {
  constexpr std::string_view start = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x";
  if (equal_ignoring_case(tag.substr(0, start.size()), start))
    std::from_chars(tag.data() + start.size(), tag.data() + tag.size(), format.speakers, 16);
}

/// libFLAC, which unlike libsndfile reads every bit depth and gives the loop tags.
class FlacCodec final : public Codec {
 public:
  explicit FlacCodec(ByteReader& bytes, bool with_tags = false) : bytes_(bytes) {
    bytes.seek(0, SEEK_SET);
    if (with_tags) {
      FLAC__stream_decoder_set_metadata_respond(decoder_.get(), FLAC__METADATA_TYPE_VORBIS_COMMENT);
      FLAC__stream_decoder_set_metadata_respond(decoder_.get(), FLAC__METADATA_TYPE_APPLICATION);
    }
    good_ = start() && FLAC__stream_decoder_process_until_end_of_metadata(decoder_.get()) != 0 && bits_ > 0;
  }

  bool good() const { return good_; }
  /// As the header has it; 0 frames means that it does not say.
  const AudioSurvey& header() const { return header_; }

  std::size_t read(std::span<float> interleaved) override {
    while (taken_ == block_.size()) {
      if (FLAC__stream_decoder_get_state(decoder_.get()) >= FLAC__STREAM_DECODER_END_OF_STREAM) return 0;
      if (FLAC__stream_decoder_process_single(decoder_.get()) == 0) return 0;
    }
    const std::size_t count = std::min(interleaved.size(), block_.size() - taken_);
    std::copy_n(block_.data() + taken_, count, interleaved.data());
    taken_ += count;
    return count / header_.format.channels;
  }

  bool seek(std::int64_t frame) override {
    taken_ = block_.size();
    return FLAC__stream_decoder_seek_absolute(decoder_.get(), frame) != 0;
  }

  bool has_filled_gaps() const override { return damaged_; }

 private:
  using Handle = const FLAC__StreamDecoder*;
  static FlacCodec& of(void* self) { return *static_cast<FlacCodec*>(self); }

  bool start() {
    const auto on_read = [](Handle, FLAC__byte* out, std::size_t* count, void* self) {
      *count = of(self).bytes_.read(out, *count);
      return *count > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    };
    const auto on_seek = [](Handle, FLAC__uint64 offset, void* self) {
      const bool moved = of(self).bytes_.seek(static_cast<std::int64_t>(offset), SEEK_SET) >= 0;
      return moved ? FLAC__STREAM_DECODER_SEEK_STATUS_OK : FLAC__STREAM_DECODER_SEEK_STATUS_ERROR;
    };
    const auto on_tell = [](Handle, FLAC__uint64* offset, void* self) {
      *offset = of(self).bytes_.tell();
      return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    };
    const auto on_length = [](Handle, FLAC__uint64* length, void* self) {
      *length = of(self).bytes_.size();
      return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
    };
    const auto on_eof = [](Handle, void* self) -> FLAC__bool {
      return of(self).bytes_.failed() || of(self).bytes_.tell() >= of(self).bytes_.size();
    };
    const auto on_block = [](Handle, const FLAC__Frame* frame, const FLAC__int32* const* planes, void* self) {
      const bool taken = of(self).take_block(frame->header, planes);
      return taken ? FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE : FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    };
    const auto on_metadata = [](Handle, const FLAC__StreamMetadata* data, void* self) {
      of(self).take_metadata(*data);
    };
    const auto on_error = [](Handle, FLAC__StreamDecoderErrorStatus, void* self) { of(self).damaged_ = true; };
    const auto init =
        bytes_.peek(0, 4) == "OggS" ? FLAC__stream_decoder_init_ogg_stream : FLAC__stream_decoder_init_stream;
    return init(decoder_.get(), on_read, on_seek, on_tell, on_length, on_eof, on_block, on_metadata, on_error, this) ==
           FLAC__STREAM_DECODER_INIT_STATUS_OK;
  }

  void take_metadata(const FLAC__StreamMetadata& metadata) {
    if (metadata.type == FLAC__METADATA_TYPE_VORBIS_COMMENT) {
      const auto& tags = metadata.data.vorbis_comment;
      for (const auto& tag : std::span{tags.comments, tags.num_comments}) {
        take_speakers(header_.tags.emplace_back(tag.entry, tag.entry + tag.length), header_.format);
      }
    } else if (metadata.type == FLAC__METADATA_TYPE_APPLICATION) {
      // `flac --keep-foreign-metadata` keeps each of a WAV's chunks in a block of its own, after a four-byte name.
      const FLAC__byte* const data = metadata.data.application.data;
      const std::string chunk(data, data + (metadata.length > 4 ? metadata.length - 4 : 0));
      if (chunk.size() > 8 && chunk.starts_with("smpl")) header_.format.loop = loop_from_smpl(chunk.substr(8));
    } else if (bits_ == 0) {
      const auto& info = metadata.data.stream_info;
      bits_ = static_cast<int>(info.bits_per_sample);
      header_.format = {.channels = static_cast<int>(info.channels),
                        .rate = static_cast<int>(info.sample_rate),
                        .frames = static_cast<std::int64_t>(info.total_samples),
                        .bits = bits_};
    }
  }

  /// One call into the library can give several blocks: silence for those that were damaged, then a sound one.
  bool take_block(const FLAC__FrameHeader& header, const FLAC__int32* const* planes) {
    const std::size_t channels = header_.format.channels, frames = header.blocksize;
    if (header.channels != channels) return false;
    const std::size_t start = taken_ == block_.size() ? taken_ = 0 : block_.size();
    block_.resize(start + frames * channels);
    const float scale = std::ldexp(1.0F, 1 - static_cast<int>(header.bits_per_sample));
    for (std::size_t channel = 0; channel < channels; ++channel) {
      float* const out = block_.data() + start + channel;
      for (std::size_t i = 0; i < frames; ++i) out[i * channels] = static_cast<float>(planes[channel][i]) * scale;
    }
    return true;
  }

  ByteReader& bytes_;
  AudioSurvey header_;
  int bits_ = 0;
  bool good_ = false, damaged_ = false;
  std::vector<float> block_;
  std::size_t taken_ = 0;
  std::unique_ptr<FLAC__StreamDecoder, void (*)(FLAC__StreamDecoder*)> decoder_{FLAC__stream_decoder_new(),
                                                                                FLAC__stream_decoder_delete};
};

}  // namespace

Result<AudioSurvey> survey_flac(ByteReader& bytes) {
  FlacCodec codec{bytes, true};
  if (!codec.good()) return Error{"cannot decode this FLAC file: its header is damaged"};
  AudioSurvey survey = codec.header();
  survey.open = open_codec<FlacCodec, ByteReader&>;
  const std::int64_t promised = survey.format.frames;
  if (promised > 0 && codec.seek(promised - 1)) return survey;

  FlacCodec counter{bytes};
  survey.format.frames = skip_frames(counter, survey.format.channels);
  if (survey.format.frames < promised) survey.fault = cut_short_fault;
  return survey;
}

}  // namespace knell
