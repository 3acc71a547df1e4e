#include "sound/file_stream.hpp"

#include <algorithm>
#include <utility>

#include "dsp/mix.hpp"
#include "sound/sound_data.hpp"
#include "sound/stream_pump.hpp"

namespace knell {
namespace {

// Decoded before the first frame wanted, so that the resampler's filters start on real samples.
constexpr std::int64_t stream_lead_in = 64;
// Seconds of the sound that a ring holds at least, and that it gathers before it plays.
constexpr double ring_seconds = 0.6, stream_latency = 0.05;

std::size_t ring_frames(const AudioFormat& format, double per_update) {
  // Room for a few quanta at the highest pitch, and for a slow game's updates.
  const double frames = std::max({ring_seconds * format.rate, std::min(2 * per_update, 20.0 * format.rate), 16384.0});
  return static_cast<std::size_t>(frames);
}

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

/// A streamed sound, which voices read through a `StreamedVoice` each.
class StreamedSource : public Source {
 public:
  explicit StreamedSource(std::shared_ptr<StreamCache> cache)
      : Source(Kind::stream, cache->format()), cache_(std::move(cache)) {}

  bool has_dc() const override { return cache_->head().has_dc(); }
  Result<std::unique_ptr<Decoder>> open() const override {
    auto decoder = cache_->open_decoder();
    if (!decoder) return decoder;
    return {std::make_unique<SanitizingDecoder>(*std::move(decoder))};
  }
  std::shared_ptr<Source> for_voice(const std::shared_ptr<const SoundDefinition>& sound) override;
  std::optional<Reading> begin_track(const Request& /*request*/) override { return std::nullopt; }

 protected:
  const std::shared_ptr<StreamCache>& cache() const { return cache_; }

 private:
  std::shared_ptr<StreamCache> cache_;
};

/// From its first track on, it keeps the file open, and while it is paused it keeps the next track's ring full.
class StreamedVoice final : public StreamedSource {
 public:
  StreamedVoice(std::shared_ptr<StreamCache> cache, std::shared_ptr<const SoundDefinition> sound)
      : StreamedSource(std::move(cache)), sound_(std::move(sound)) {}

  std::int64_t skip_to(std::int64_t frame) override {
    cued_.reset();
    return frame;
  }
  void cue(const Request& request) override {
    if (cued_ && cued_->starts_as(request)) return;
    if (!lease_) lease_ = std::make_shared<StreamCache::Lease>(cache());
    cued_ = std::make_shared<FileStream>(lease_, sound_, request);
    request.pump.add(cued_);
  }
  std::optional<Reading> begin_track(const Request& request) override {
    cue(request);
    const Supply supply{.ring = &cued_->ring(), .latency = static_cast<float>(stream_latency * format().rate)};
    return Reading{supply, std::exchange(cued_, nullptr)};
  }

 private:
  std::shared_ptr<const SoundDefinition> sound_;
  std::shared_ptr<StreamCache::Lease> lease_;
  std::shared_ptr<FileStream> cued_;
};

std::shared_ptr<Source> StreamedSource::for_voice(const std::shared_ptr<const SoundDefinition>& sound) {
  return std::make_shared<StreamedVoice>(cache_, sound);
}

}  // namespace

std::shared_ptr<Source> streamed_source(const AudioFormat& format, Clip head, DecoderFactory open) {
  return std::make_shared<StreamedSource>(std::make_shared<StreamCache>(format, std::move(head), std::move(open)));
}

FileStream::FileStream(std::shared_ptr<StreamCache::Lease> lease, std::shared_ptr<const SoundDefinition> sound,
                       const Source::Request& request)
    : lease_(std::move(lease)),
      sound_(std::move(sound)),
      timeline_(request.timeline),
      first_(request.frame),
      may_be_late_(request.may_be_late),
      ring_(cache().format().channels, ring_frames(cache().format(), request.per_update),
            std::max(timeline_.first(), first_ - stream_lead_in)) {
  while (has_room() && !copy_run()) {
  }
  const double least = std::min(2 * request.per_update, 1e9) + 2 * stream_latency * cache().format().rate;
  wanted_ = std::max(ring_.in_hand(), static_cast<std::int64_t>(least));
}

bool FileStream::has_room() const {
  return ring_.end() == endless && !ring_.abandoned() && ring_.space() >= StreamCache::page_frames;
}

std::optional<std::int64_t> FileStream::copy_run() {
  const std::optional<std::int64_t> missing =
      ring_.written() < timeline_.end() ? cache().copy_run(timeline_, ring_) : std::nullopt;
  if (ring_.written() >= timeline_.end()) ring_.finish();
  return missing;
}

Result<bool> FileStream::pump(Effort effort, int& seeks_left) {
  // The lock also makes this thread the ring's only writer.
  std::unique_lock decoding{cache().decoding(), std::defer_lock};
  if (effort != Effort::unless_busy) decoding.lock();
  if (!decoding && !decoding.try_lock()) return false;
  if (!has_room()) return false;
  if (effort == Effort::a_little && ring_.in_hand() >= wanted_) return false;

  const std::optional<std::int64_t> missing = copy_run();
  if (!missing) return true;
  const bool can_wait = effort == Effort::a_little && may_be_late_ && ring_.written() <= first_;
  if (can_wait && seeks_left-- <= 0) return false;
  const Status decoded = cache().decode_page(*missing);
  if (decoded) {
    copy_run();
    return true;
  }
  ring_.abandon();
  if (!sound_->content->claim_error_report()) return false;
  return sound_->named(Error{"the stream stopped: " + decoded.error().message});
}

}  // namespace knell
