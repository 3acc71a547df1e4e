#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "codec.hpp"
#include "ogg_pages.hpp"

namespace knell {
namespace {

/// libvorbisfile, whose seeks are exact where libsndfile's are not.
class VorbisCodec final : public Codec {
 public:
  explicit VorbisCodec(ByteReader& bytes) {
    ov_callbacks io{};
    io.read_func = [](void* out, std::size_t size, std::size_t count, void* reader) {
      errno = 0;  // The library takes any other value, after a read of nothing, for a failure.
      return static_cast<ByteReader*>(reader)->read(out, size * count) / size;
    };
    io.seek_func = [](void* reader, ogg_int64_t offset, int whence) {
      return static_cast<ByteReader*>(reader)->seek(offset, whence) < 0 ? -1 : 0;
    };
    io.tell_func = [](void* reader) { return static_cast<long>(static_cast<ByteReader*>(reader)->tell()); };
    bytes.seek(0, SEEK_SET);
    good_ = ov_open_callbacks(&bytes, &file_, nullptr, 0, io) == 0;
  }
  ~VorbisCodec() override {
    if (good_) ov_clear(&file_);
  }

  bool good() const { return good_; }

  AudioSurvey survey() {
    const vorbis_info& first = *ov_info(&file_, 0);
    AudioSurvey survey{.format = {.channels = first.channels, .rate = static_cast<int>(first.rate)},
                       .open = open_codec<VorbisCodec, ByteReader&>,
                       .vorbis_channel_order = true};
    // Files that were joined end to end play as one, as far as they agree.
    int link = 0;
    for (; link < ov_streams(&file_) && is_like_first(link); ++link) survey.format.frames += ov_pcm_total(&file_, link);
    if (link < ov_streams(&file_)) survey.fault = "the rate or the channels change part-way";
    const vorbis_comment& tags = *ov_comment(&file_, 0);
    for (int i = 0; i < tags.comments; ++i) survey.tags.emplace_back(tags.user_comments[i], tags.comment_lengths[i]);
    return survey;
  }

  std::size_t read(std::span<float> interleaved) override {
    const int channels = ov_info(&file_, 0)->channels;
    const auto most = static_cast<int>(std::min<std::size_t>(interleaved.size() / channels, 1 << 16));
    float** planes = nullptr;
    int link = 0;
    long got = OV_HOLE;
    while (got == OV_HOLE) got = ov_read_float(&file_, &planes, most, &link);
    if (got <= 0 || !is_like_first(link)) return 0;
    for (int channel = 0; channel < channels; ++channel) {
      for (long i = 0; i < got; ++i) interleaved[i * channels + channel] = planes[channel][i];
    }
    return static_cast<std::size_t>(got);
  }

  bool seek(std::int64_t frame) override { return ov_pcm_seek(&file_, frame) == 0 && ov_pcm_tell(&file_) == frame; }

 private:
  bool is_like_first(int link) {
    const vorbis_info &first = *ov_info(&file_, 0), &other = *ov_info(&file_, link);
    return other.channels == first.channels && other.rate == first.rate;
  }

  OggVorbis_File file_{};
  bool good_ = false;
};

}  // namespace

Result<AudioSurvey> survey_vorbis(ByteReader& bytes) {
  const bool cut_short = ogg_ending(bytes).cut_short;
  VorbisCodec codec{bytes};
  if (!codec.good()) return Error{"cannot decode this Ogg file: it is not Vorbis or Opus, or its header is damaged"};
  AudioSurvey survey = codec.survey();
  if (cut_short) survey.fault = cut_short_fault;
  return survey;
}

}  // namespace knell
