#define OV_EXCLUDE_STATIC_CALLBACKS
#include <opusfile.h>
#include <vorbis/vorbisfile.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "../codec.hpp"

namespace knell {
namespace {

/// True if the file stops before the page that ends its last stream.
bool is_cut_short(ByteReader& bytes) {
  constexpr std::int64_t two_pages = 1 << 17;
  std::optional<int> ended, last;
  const std::string tail = bytes.peek(std::max<std::int64_t>(0, bytes.size() - two_pages), two_pages);
  ogg_sync_state sync;
  ogg_sync_init(&sync);
  std::ranges::copy(tail, ogg_sync_buffer(&sync, two_pages));
  ogg_sync_wrote(&sync, static_cast<long>(tail.size()));
  ogg_page page;
  while (const long found = ogg_sync_pageseek(&sync, &page)) {
    if (found > 0) last = ogg_page_serialno(&page);
    if (found > 0 && ogg_page_eos(&page) != 0) ended = last;
  }
  ogg_sync_clear(&sync);
  return last != ended;
}

/// Section 4.3.9 of the Vorbis I specification; Opus follows it.
std::vector<std::uint8_t> vorbis_channel_order(int channels) {
  const std::vector<std::vector<std::uint8_t>> from_three_up{
      {0, 2, 1}, {}, {0, 2, 1, 3, 4}, {0, 2, 1, 5, 3, 4}, {0, 2, 1, 6, 5, 3, 4}, {0, 2, 1, 7, 5, 6, 3, 4}};
  return channels >= 3 && channels <= 8 ? from_three_up[channels - 3] : std::vector<std::uint8_t>{};
}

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
                       .channel_order = vorbis_channel_order(first.channels)};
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

/// libopusfile, which always decodes at 48 kHz.
class OpusCodec final : public Codec {
 public:
  explicit OpusCodec(ByteReader& bytes) {
    OpusFileCallbacks io{};
    io.read = [](void* reader, unsigned char* out, int count) {
      return static_cast<int>(static_cast<ByteReader*>(reader)->read(out, count));
    };
    io.seek = [](void* reader, opus_int64 offset, int whence) {
      return static_cast<ByteReader*>(reader)->seek(offset, whence) < 0 ? -1 : 0;
    };
    io.tell = [](void* reader) -> opus_int64 { return static_cast<ByteReader*>(reader)->tell(); };
    bytes.seek(0, SEEK_SET);
    file_.reset(op_open_callbacks(&bytes, &io, nullptr, 0, nullptr));
  }

  bool good() const { return file_ != nullptr; }

  AudioSurvey survey() const {
    const int channels = op_channel_count(file_.get(), 0), links = op_link_count(file_.get());
    AudioSurvey survey{.format = {.channels = channels},
                       .open = open_codec<OpusCodec, ByteReader&>,
                       .channel_order = vorbis_channel_order(channels)};
    int link = 0;
    for (; link < links && op_channel_count(file_.get(), link) == channels; ++link)
      survey.format.frames += op_pcm_total(file_.get(), link);
    if (link < links) survey.fault = "the channels change part-way";
    const OpusTags& tags = *op_tags(file_.get(), 0);
    for (int i = 0; i < tags.comments; ++i) survey.tags.emplace_back(tags.user_comments[i], tags.comment_lengths[i]);
    return survey;
  }

  std::size_t read(std::span<float> interleaved) override {
    const auto most = static_cast<int>(std::min<std::size_t>(interleaved.size(), 1 << 20));
    int link = 0, got = OP_HOLE;
    while (got == OP_HOLE) got = op_read_float(file_.get(), interleaved.data(), most, &link);
    return got > 0 && op_channel_count(file_.get(), link) == op_channel_count(file_.get(), 0) ? got : 0;
  }

  bool seek(std::int64_t frame) override { return op_pcm_seek(file_.get(), frame) == 0; }

 private:
  std::unique_ptr<OggOpusFile, void (*)(OggOpusFile*)> file_{nullptr, op_free};
};

template <class Kind>
Result<AudioSurvey> survey_as(ByteReader& bytes) {
  Kind codec{bytes};
  if (!codec.good())
    return Error{"cannot decode this Ogg file: it is not Vorbis, Opus or FLAC, or its header is damaged"};
  return codec.survey();
}

/// `head` is the first packet; see section 5.1 of RFC 7845.
Result<AudioSurvey> survey_opus(ByteReader& bytes, std::string_view head) {
  // libopusfile takes only channels that are speakers' feeds.
  const std::uint64_t family = number_from(head.substr(18, 1));
  auto survey = family > 1 ? survey_with_sndfile(bytes, "multitrack Opus") : survey_as<OpusCodec>(bytes);
  if (!survey) return survey;
  if (family == 2 && survey->format.channels >= 4) survey->format.ambisonics = Ambisonics::ambix;  // RFC 8486.
  // The RFC asks for 80 ms, which sounds right but is not yet the same samples. This is a second for music, and longer
  // at the rates for speech, whose coder forgets more slowly.
  const auto source_rate = static_cast<std::int64_t>(number_from(head.substr(12, 4)));
  survey->run_up = std::int64_t{48000} * survey->format.rate /
                   std::clamp<std::int64_t>(source_rate > 0 ? source_rate : 48000, 8000, 48000);
  return survey;
}

}  // namespace

Result<AudioSurvey> survey_ogg(ByteReader& bytes) {
  const std::string head = bytes.peek(28, 19);
  const bool is_opus = head.size() == 19 && head.starts_with("OpusHead");
  auto survey = is_opus                        ? survey_opus(bytes, head)
                : head.starts_with("\177FLAC") ? survey_flac(bytes)
                                               : survey_as<VorbisCodec>(bytes);
  if (survey && is_cut_short(bytes)) survey->fault = cut_short_fault;
  return survey;
}

}  // namespace knell
