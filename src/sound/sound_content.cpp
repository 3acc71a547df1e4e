#include "sound/sound_content.hpp"

#include <algorithm>

#include "dsp/mix.hpp"

namespace knell {
namespace {

// Stays decoded, so that a stream starts at once while its decoder is being opened.
constexpr double stream_head_seconds = 0.3;

Error too_long_for_memory() {
  return Error{"more than " + std::to_string(max_samples_in_memory) + " samples cannot be held in memory; stream it"};
}

class ClipDecoder final : public Decoder {
 public:
  explicit ClipDecoder(std::shared_ptr<const SoundContent> content) : content_(std::move(content)) {}

  AudioFormat format() const override { return content_->format; }

  Result<std::size_t> read(std::span<float> interleaved) override {
    const int channels = content_->format.channels;
    const auto count = std::min(interleaved.size() / channels, static_cast<std::size_t>(content_->format.frames - at_));
    content_->clip.read(at_, interleaved.first(count * channels));
    at_ += static_cast<std::int64_t>(count);
    return count;
  }

  Status seek(std::int64_t frame) override {
    at_ = std::clamp<std::int64_t>(frame, 0, content_->format.frames);
    return {};
  }

 private:
  std::shared_ptr<const SoundContent> content_;
  std::int64_t at_ = 0;
};

/// Gives a stream's samples as a clip would hold them: all finite.
class SanitizingDecoder final : public Decoder {
 public:
  explicit SanitizingDecoder(std::unique_ptr<Decoder> inner)
      : inner_(std::move(inner)), channels_(inner_->format().channels) {}

  AudioFormat format() const override { return inner_->format(); }
  Status seek(std::int64_t frame) override { return inner_->seek(frame); }

  Result<std::size_t> read(std::span<float> interleaved) override {
    auto count = inner_->read(interleaved);
    if (count) dsp::sanitize(interleaved.first(*count * channels_));
    return count;
  }

 private:
  std::unique_ptr<Decoder> inner_;
  int channels_;
};

}  // namespace

Result<Samples> read_samples(Decoder& decoder, std::int64_t frames) {
  const AudioFormat format = decoder.format();
  if (frames > max_samples_in_memory / format.channels) return too_long_for_memory();
  Samples samples{format.channels, format.rate, std::vector<float>(static_cast<std::size_t>(frames) * format.channels)};
  const auto count = decoder.read(samples.interleaved);
  if (!count) return count.error();
  samples.interleaved.resize(*count * format.channels);
  return samples;
}

Result<SoundContent> content_from_samples(Result<Samples> samples) {
  if (!samples) return samples.error();
  if (const Status valid = check_sound_format(samples->rate, samples->channels); !valid) return valid.error();
  if (samples->interleaved.size() % samples->channels != 0)
    return Error{std::to_string(samples->interleaved.size()) + " samples are not whole frames of " +
                 std::to_string(samples->channels) + " channels"};
  if (static_cast<std::int64_t>(samples->interleaved.size()) > max_samples_in_memory) return too_long_for_memory();
  const AudioFormat format{samples->channels, samples->rate, samples->frames()};
  return SoundContent{format, Clip{*std::move(samples)}};
}

Result<SoundContent> content_from_decoder(DecoderFactory open, Storage storage) {
  if (!open) return Error{"there is no decoder"};
  const auto decoder = open();
  if (!decoder) return decoder.error();
  const AudioFormat format = (*decoder)->format();
  if (const Status valid = check_sound_format(format.rate, format.channels); !valid) return valid.error();
  if (format.frames < 0) return Error{"the decoder gives a negative length"};
  const bool streamed =
      storage == Storage::stream || (storage == Storage::automatic && format.seconds() > stream_above_seconds);
  const auto head_frames = std::min(format.frames, static_cast<std::int64_t>(stream_head_seconds * format.rate));
  const std::int64_t frames = streamed ? head_frames : format.frames;
  if (frames > max_samples_in_memory / format.channels) return too_long_for_memory();
  Result<Clip> clip = Clip::decode(**decoder, frames);
  if (!clip) return clip.error();
  SoundContent content{format, *std::move(clip)};
  if (streamed) {
    content.stream = std::move(open);
  } else {
    content.format.frames = content.clip.frames();
  }
  return content;
}

Result<std::unique_ptr<Decoder>> open_content(const std::shared_ptr<LazyContent>& content) {
  const SoundContent& loaded = *content->get();
  if (loaded.live) return Error{"a live sound has no samples of its own"};
  if (!loaded.stream) return {std::make_unique<ClipDecoder>(std::shared_ptr<const SoundContent>{content, &loaded})};
  auto decoder = loaded.stream();
  if (!decoder) return decoder;
  return {std::make_unique<SanitizingDecoder>(*std::move(decoder))};
}

}  // namespace knell
