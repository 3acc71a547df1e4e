#include "exact_decoder.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace knell {
namespace {

/// Section 4.3.9 of the Vorbis I specification; Opus follows it.
void vorbis_to_wav_order(std::span<float> interleaved, std::size_t channels) {
  using Order = std::array<std::uint8_t, max_sound_channels>;
  constexpr std::array<Order, 6> from_three_up{
      {{0, 2, 1}, {0, 1, 2, 3}, {0, 2, 1, 3, 4}, {0, 2, 1, 5, 3, 4}, {0, 2, 1, 6, 5, 3, 4}, {0, 2, 1, 7, 5, 6, 3, 4}}};
  if (channels < 3) return;
  const Order& order = from_three_up[channels - 3];
  std::array<float, max_sound_channels> frame{};
  for (std::size_t at = 0; at < interleaved.size(); at += channels) {
    std::copy_n(&interleaved[at], channels, frame.begin());
    for (std::size_t channel = 0; channel < channels; ++channel) interleaved[at + channel] = frame[order[channel]];
  }
}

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

    if (audio_->survey.vorbis_channel_order) vorbis_to_wav_order(wanted, channels);
    position_ += static_cast<std::int64_t>(frames);
    return frames;
  }

  Status seek(std::int64_t frame) override {
    frame = std::clamp<std::int64_t>(frame, 0, format_.frames);
    if (codec_ && frame != position_ && frame != format_.frames && !codec_->seek(frame)) {
      // Some encodings, and some damaged files, can only be read in order.
      if (Status restarted = restart(); !restarted) return restarted;
      skip_frames(*codec_, format_.channels, frame);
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

}  // namespace

Result<std::unique_ptr<Decoder>> open_exact_decoder(const std::shared_ptr<SurveyedAudio>& audio) {
  auto store = audio->open_bytes();
  if (!store) return store.error();
  auto decoder = std::make_unique<ExactDecoder>(audio, std::move(*store));
  if (const Status started = decoder->restart(); !started) return started.error();
  return std::unique_ptr<Decoder>{std::move(decoder)};
}

}  // namespace knell
