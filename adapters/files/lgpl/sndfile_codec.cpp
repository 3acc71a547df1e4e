#include <sndfile.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <mutex>
#include <numeric>
#include <utility>

#include "../codec.hpp"

namespace knell {
namespace {

int bits_of_encoding(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
      return 8;
    case SF_FORMAT_PCM_16:
    case SF_FORMAT_ALAC_16:
      return 16;
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_ALAC_20:
    case SF_FORMAT_ALAC_24:
      return 24;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_ALAC_32:
    case SF_FORMAT_FLOAT:
      return 32;
    case SF_FORMAT_DOUBLE:
      return 64;
    default:
      return 0;
  }
}

/// A speaker's bit in a WAV channel mask, or 0.
std::uint32_t speaker_bit(int speaker) {
  constexpr std::array in_mask_order{SF_CHANNEL_MAP_LEFT,
                                     SF_CHANNEL_MAP_RIGHT,
                                     SF_CHANNEL_MAP_CENTER,
                                     SF_CHANNEL_MAP_LFE,
                                     SF_CHANNEL_MAP_REAR_LEFT,
                                     SF_CHANNEL_MAP_REAR_RIGHT,
                                     SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
                                     SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
                                     SF_CHANNEL_MAP_REAR_CENTER,
                                     SF_CHANNEL_MAP_SIDE_LEFT,
                                     SF_CHANNEL_MAP_SIDE_RIGHT};
  for (std::size_t bit = 0; bit < in_mask_order.size(); ++bit)
    if (in_mask_order[bit] == speaker) return 1U << bit;
  return 0;
}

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
      return static_cast<sf_count_t>(
          static_cast<ByteReader*>(reader)->read(out, static_cast<std::size_t>(std::max<sf_count_t>(count, 0))));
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
    survey.format.bits = bits_of_encoding(info_.format);
    if (info_.channels > 2) take_layout(survey);
    SF_INSTRUMENT instrument{};
    if (sf_command(file_.get(), SFC_GET_INSTRUMENT, &instrument, sizeof instrument) == SF_TRUE &&
        instrument.loop_count > 0) {
      // libsndfile calls every AIFF loop a forward one.
      const bool ping_pong = number_in_chunk("INST", 8, 2) == 2;
      survey.format.loop = LoopRange{instrument.loops[0].start, instrument.loops[0].end, ping_pong};
    }
    if (info_.frames == SF_COUNT_MAX) survey.format.frames = skip_frames(*this, info_.channels);
    return survey;
  }

  std::size_t read(std::span<float> interleaved) override {
    const sf_count_t got = sf_readf_float(file_.get(), interleaved.data(), std::ssize(interleaved) / info_.channels);
    return static_cast<std::size_t>(std::max<sf_count_t>(got, 0));
  }

  bool seek(std::int64_t frame) override { return sf_seek(file_.get(), frame, SEEK_SET) == frame; }

 private:
  /// 0 if there is no such chunk.
  std::uint64_t number_in_chunk(std::string_view id, std::size_t at, std::size_t size) {
    std::string start(at + size, '\0');
    SF_CHUNK_INFO chunk{{}, 4, static_cast<unsigned>(start.size()), start.data()};
    std::ranges::copy(id, chunk.id);
    if (const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(file_.get(), &chunk)) sf_get_chunk_data(found, &chunk);
    return number_from(start.substr(at), ByteOrder::big);
  }

  void take_layout(AudioSurvey& survey) {
    std::vector<int> speakers(info_.channels);
    sf_command(file_.get(), SFC_GET_CHANNEL_MAP_INFO, speakers.data(), static_cast<int>(speakers.size() * sizeof(int)));
    std::uint32_t mask = 0;
    for (const int speaker : speakers) mask |= speaker_bit(speaker);
    if (std::popcount(mask) == info_.channels) {
      survey.format.speakers = mask;
      survey.channel_order.resize(speakers.size());
      std::iota(survey.channel_order.begin(), survey.channel_order.end(), std::uint8_t{0});
      std::ranges::sort(survey.channel_order, {}, [&](std::uint8_t channel) { return speaker_bit(speakers[channel]); });
    }
    if (speakers[0] == SF_CHANNEL_MAP_AMBISONIC_B_W) survey.format.ambisonics = Ambisonics::fuma;
    // Core Audio's layouts that libsndfile does not know: MPEG_7_1_C, with its sides before its backs, and
    // HOA_ACN_SN3D.
    const std::uint64_t layout = number_in_chunk("chan", 0, 2) | number_in_chunk("CHAN", 0, 2);
    if (layout == 128 && info_.channels == 8) survey.channel_order = {0, 1, 2, 3, 6, 7, 4, 5};
    if (layout == 190 && info_.channels >= 4) survey.format.ambisonics = Ambisonics::ambix;
  }

  SF_INFO info_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
  std::string error_;
};

}  // namespace

Result<AudioSurvey> survey_with_sndfile(ByteReader& bytes, const std::string& kind) {
  auto survey = SndfileCodec{bytes}.survey(kind);
  const std::uint64_t promised = kind == "AIFF"  ? number_from(bytes.peek(4, 4), ByteOrder::big)
                                 : kind == "W64" ? number_from(bytes.peek(16, 8))
                                                 : 0;
  if (survey && std::cmp_greater(promised, bytes.size())) survey->fault = cut_short_fault;
  return survey;
}

}  // namespace knell
