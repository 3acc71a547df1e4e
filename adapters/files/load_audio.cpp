#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "codec.hpp"
#include "knell/files.hpp"

namespace knell {
namespace {

/// What all the decoders of one file share.
struct SurveyedAudio {
  FileOpener open_bytes;
  AudioSurvey survey;
  std::atomic<bool> damage_met = false;
};

/// Gives exactly the surveyed frames, in WAV's channel order, and seeks to any of them.
class ExactDecoder final : public Decoder {
 public:
  ExactDecoder(std::shared_ptr<SurveyedAudio> audio, std::shared_ptr<InputFile> store)
      : audio_(std::move(audio)),
        format_(audio_->survey.format),
        bytes_(std::move(store), audio_->survey.hidden_bytes) {}

  Status restart() {
    codec_.reset();
    codec_ = audio_->survey.open(bytes_);
    position_ = 0;
    return status();
  }

  AudioFormat format() const override { return format_; }

  Result<std::size_t> read(std::span<float> interleaved) override {
    const std::size_t channels = format_.channels;
    const auto frames = std::min(interleaved.size() / channels, static_cast<std::size_t>(format_.frames - position_));
    const std::span<float> wanted = interleaved.first(frames * channels);
    std::span<float> rest = wanted;
    while (codec_ && !rest.empty()) {
      const std::size_t got = codec_->read(rest);
      if (got == 0) break;
      rest = rest.subspan(got * channels);
    }
    if (const Status now = status(); !now) return now.error();
    // Blocks that could not be decoded leave the file shorter than it says.
    if (!rest.empty() || codec_->has_filled_gaps()) audio_->damage_met = true;
    std::ranges::fill(rest, 0.0F);

    const std::vector<std::uint8_t>& order = audio_->survey.channel_order;
    std::array<float, max_sound_channels> frame{};
    for (std::size_t at = 0; at < wanted.size() && !order.empty(); at += channels) {
      std::copy_n(&wanted[at], channels, frame.begin());
      for (std::size_t channel = 0; channel < channels; ++channel) wanted[at + channel] = frame[order[channel]];
    }
    position_ += static_cast<std::int64_t>(frames);
    return frames;
  }

  Status seek(std::int64_t frame) override {
    frame = std::clamp<std::int64_t>(frame, 0, format_.frames);
    if (codec_ && frame != position_ && frame != format_.frames) {
      std::int64_t from = frame - audio_->survey.run_up;
      // Only a fresh codec gives the very first samples exactly, and some files can only be read in order.
      if ((from <= 0 && from < frame) || !codec_->seek(from)) {
        if (Status restarted = restart(); !restarted) return restarted;
        from = 0;
      }
      if (from < frame) skip_frames(*codec_, format_.channels, frame - from);
    }
    position_ = frame;
    return status();
  }

 private:
  Status status() const { return codec_ && !bytes_.failed() ? Status{} : Error{"the file can no longer be read"}; }

  std::shared_ptr<SurveyedAudio> audio_;
  AudioFormat format_;
  ByteReader bytes_;
  std::unique_ptr<Codec> codec_;
  std::int64_t position_ = 0;
};

Result<std::unique_ptr<Decoder>> open_exact_decoder(const std::shared_ptr<SurveyedAudio>& audio) {
  auto store = audio->open_bytes();
  if (!store) return store.error();
  auto decoder = std::make_unique<ExactDecoder>(audio, std::move(*store));
  if (const Status started = decoder->restart(); !started) return started.error();
  return std::unique_ptr<Decoder>{std::move(decoder)};
}

/// Taggers put ID3 in front of any kind of file, and some leave an older tag in place.
std::int64_t end_of_id3_tags(ByteReader& bytes) {
  constexpr int header_bytes = 10, has_footer = 0x10;
  for (std::int64_t end = 0;;) {
    const std::string header = bytes.peek(end, header_bytes);
    if (header.size() < header_bytes || !header.starts_with("ID3")) return end;
    std::int64_t size = 0;
    for (const char seven_bits : header.substr(6)) size = size << 7 | (seven_bits & 0x7F);
    end += size + ((header[5] & has_footer) != 0 ? 2 * header_bytes : header_bytes);
  }
}

Result<AudioSurvey> survey_by_content(const std::shared_ptr<InputFile>& store) {
  if (store->size() == 0) return Error{"the file is empty"};
  ByteReader whole{store};
  // Only libmpg123 has a use for the tags, and libsndfile cannot get past them.
  const std::int64_t start = end_of_id3_tags(whole);
  ByteReader bytes{store, start};
  const std::string head = bytes.peek(0, 4), form = bytes.peek(8, 4);
  std::optional<Result<AudioSurvey>> survey;
  if ((head == "RIFF" || head == "RIFX" || head == "RF64" || head == "BW64") && form == "WAVE")
    survey = survey_wav(bytes);
  if (head == "FORM" && form.starts_with("AIF")) survey = survey_with_sndfile(bytes, "AIFF");
  if (head == "caff" || head == "riff") survey = survey_with_sndfile(bytes, head == "caff" ? "CAF" : "W64");
  if (head == "fLaC") survey = survey_flac(bytes);
  if (head == "OggS") survey = survey_ogg(bytes);
  if (survey && *survey) (*survey)->hidden_bytes = start;
  if (!survey) survey = survey_mp3(whole, start);
  if (whole.failed() || bytes.failed()) return Error{"the file cannot be read"};
  return *std::move(survey);
}

Sound load_encoded(const FileOpener& open_bytes, Storage storage, SoundSettings settings) {
  auto store = open_bytes();
  if (!store) return Sound::failed(store.error(), std::move(settings));
  auto survey = survey_by_content(*store);
  if (survey && survey->format.channels > max_sound_channels) {
    survey = Error{"has " + std::to_string(survey->format.channels) + " channels, and the limit is " +
                   std::to_string(max_sound_channels)};
  }
  if (survey && survey->format.frames <= 0) survey = Error{"the file holds no audio"};
  if (!survey) return Sound::failed(survey.error(), std::move(settings));

  const Status loop = settle_loop(*survey);
  const auto audio = std::make_shared<SurveyedAudio>();
  audio->open_bytes = open_bytes;
  audio->survey = std::move(*survey);
  Sound sound = Sound::from_decoder([audio] { return open_exact_decoder(audio); }, storage, std::move(settings));
  if (!sound.preload()) return sound;

  if (!audio->survey.fault.empty()) return sound.with_warning(audio->survey.fault + "; playing what comes before");
  if (audio->damage_met) return sound.with_warning("the file is damaged; playing what can be decoded");
  return loop ? sound : sound.with_warning(loop.error().message + "; a loop takes the whole sound");
}

}  // namespace

#ifndef KNELL_WITH_XIPH
Result<AudioSurvey> survey_flac(ByteReader&) { return Error{"this build of knell reads no FLAC"}; }
Result<AudioSurvey> survey_ogg(ByteReader&) { return Error{"this build of knell reads no Ogg"}; }
#endif
#ifndef KNELL_WITH_LGPL
Result<AudioSurvey> survey_with_sndfile(ByteReader&, const std::string& kind) {
  return Error{"this " + kind + " file needs libsndfile, which this build of knell leaves out"};
}
Result<AudioSurvey> survey_mp3(ByteReader&, std::int64_t) {
  return Error{"not a plain WAV, FLAC or Ogg file, and this build of knell reads no MP3"};
}
#endif

std::int64_t skip_frames(Codec& codec, int channels, std::int64_t frames) {
  constexpr std::int64_t block_frames = 2048;
  std::vector<float> block(block_frames * channels);
  std::int64_t skipped = 0;
  while (skipped < frames) {
    const std::size_t got = codec.read(std::span{block}.first(std::min(block_frames, frames - skipped) * channels));
    if (got == 0) break;
    skipped += static_cast<std::int64_t>(got);
  }
  return skipped;
}

Sound load_audio(const std::filesystem::path& path, Storage storage, SoundSettings settings) {
  if (settings.name.empty()) settings.name = to_utf8(path);
  return load_encoded(file_opener(path), storage, std::move(settings));
}

Sound load_audio(std::vector<std::byte> bytes, Storage storage, SoundSettings settings) {
  return load_encoded(memory_opener(std::move(bytes)), storage, std::move(settings));
}

}  // namespace knell
