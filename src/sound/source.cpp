#include "sound/source.hpp"

#include <algorithm>
#include <atomic>
#include <string>

#include "sound/file_stream.hpp"

namespace knell {
namespace {

// Stays decoded, so that a stream starts at once while its decoder is being opened.
constexpr double stream_head_seconds = 0.3;

Error too_long_for_memory() {
  return Error{"more than " + std::to_string(max_samples_in_memory) + " samples cannot be held in memory; stream it"};
}

class ClipDecoder final : public Decoder {
 public:
  ClipDecoder(std::shared_ptr<const Clip> clip, const AudioFormat& format) : clip_(std::move(clip)), format_(format) {}

  AudioFormat format() const override { return format_; }

  Result<std::size_t> read(std::span<float> interleaved) override {
    const auto count = std::min(interleaved.size() / format_.channels, static_cast<std::size_t>(format_.frames - at_));
    clip_->read(at_, interleaved.first(count * format_.channels));
    at_ += static_cast<std::int64_t>(count);
    return count;
  }

  Status seek(std::int64_t frame) override {
    at_ = std::clamp<std::int64_t>(frame, 0, format_.frames);
    return {};
  }

 private:
  std::shared_ptr<const Clip> clip_;
  AudioFormat format_;
  std::int64_t at_ = 0;
};

class ClipSource final : public Source {
 public:
  ClipSource(const AudioFormat& format, Clip clip) : Source(Kind::clip, format), clip_(std::move(clip)) {}

  float level_at(std::int64_t frame) const override { return clip_.level_at(frame); }
  float level_from(std::int64_t frame) const override { return clip_.level_from(frame); }
  bool has_dc() const override { return clip_.has_dc(); }
  Result<std::unique_ptr<Decoder>> open() const override {
    return {std::make_unique<ClipDecoder>(std::shared_ptr<const Clip>{shared_from_this(), &clip_}, format())};
  }
  std::optional<Reading> begin_track(const Request& /*request*/) override {
    return Reading{{.clip = &clip_, .clip_serial = serial_}};
  }

 private:
  static inline std::atomic<std::uint64_t> made{0};

  Clip clip_;
  std::uint64_t serial_ = ++made;
};

}  // namespace

Status check_sound_format(int rate, int channels) {
  if (rate < min_sound_rate || rate > max_sound_rate)
    return Error{"a rate of " + std::to_string(rate) + " Hz is outside the limits of " +
                 std::to_string(min_sound_rate) + " to " + std::to_string(max_sound_rate)};
  if (channels < 1 || channels > max_sound_channels)
    return Error{std::to_string(channels) + " channels is outside the limits of 1 to " +
                 std::to_string(max_sound_channels)};
  return {};
}

Result<Samples> read_samples(Decoder& decoder, std::int64_t frames) {
  const AudioFormat format = decoder.format();
  if (frames > max_samples_in_memory / format.channels) return too_long_for_memory();
  Samples samples{format.channels, format.rate, std::vector<float>(static_cast<std::size_t>(frames) * format.channels)};
  const auto count = decoder.read(samples.interleaved);
  if (!count) return count.error();
  samples.interleaved.resize(*count * format.channels);
  return samples;
}

MadeSource source_from_samples(Result<Samples> samples) {
  if (!samples) return samples.error();
  if (const Status valid = check_sound_format(samples->rate, samples->channels); !valid) return valid.error();
  if (samples->interleaved.size() % samples->channels != 0)
    return Error{std::to_string(samples->interleaved.size()) + " samples are not whole frames of " +
                 std::to_string(samples->channels) + " channels"};
  if (static_cast<std::int64_t>(samples->interleaved.size()) > max_samples_in_memory) return too_long_for_memory();
  const AudioFormat format{samples->channels, samples->rate, samples->frames()};
  return {std::make_shared<ClipSource>(format, Clip{*std::move(samples)})};
}

MadeSource source_from_decoder(DecoderFactory open, Storage storage) {
  if (!open) return Error{"there is no decoder"};
  const auto decoder = open();
  if (!decoder) return decoder.error();
  AudioFormat format = (*decoder)->format();
  if (const Status valid = check_sound_format(format.rate, format.channels); !valid) return valid.error();
  if (format.frames < 0) return Error{"the decoder gives a negative length"};
  const bool streamed =
      storage == Storage::stream || (storage == Storage::automatic && format.seconds() > stream_above_seconds);
  const auto head_frames = std::min(format.frames, static_cast<std::int64_t>(stream_head_seconds * format.rate));
  const std::int64_t frames = streamed ? head_frames : format.frames;
  if (frames > max_samples_in_memory / format.channels) return too_long_for_memory();
  Result<Clip> clip = Clip::decode(**decoder, frames);
  if (!clip) return clip.error();
  if (streamed) return streamed_source(format, *std::move(clip), std::move(open));
  format.frames = clip->frames();
  return {std::make_shared<ClipSource>(format, *std::move(clip))};
}

}  // namespace knell
