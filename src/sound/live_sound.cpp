#include "knell/live_sound.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "dsp/mix.hpp"
#include "sound/sound_data.hpp"

namespace knell {
namespace {

class LiveSource final : public Source {
 public:
  explicit LiveSource(const LiveSettings& live)
      : Source(Kind::live, {live.channels, live.rate}),
        settings_(live),
        capacity_(static_cast<std::int64_t>(double{live.capacity} * live.rate)),
        ring_(live.channels, static_cast<std::size_t>(capacity_)) {}

  std::size_t push(std::span<const float> interleaved) {
    const std::scoped_lock lock{pushing_};
    const int channels = settings_.channels;
    const auto frames =
        std::min<std::size_t>(interleaved.size() / channels, static_cast<std::size_t>(capacity_ - ring_.in_hand()));
    if (frames == 0 || ring_.end() != endless) return 0;
    float energy = 0;
    ring_.write(frames, [&](std::size_t done, std::size_t count, float* planes, std::size_t stride) {
      deinterleave(interleaved.subspan(done * channels, count * channels), channels, planes, stride);
      for (int channel = 0; channel < channels; ++channel) {
        dsp::sanitize({planes + channel * stride, count});
        energy += dsp::measure({planes + channel * stride, count}).energy;
      }
    });
    level_.store(std::sqrt(energy / static_cast<float>(frames * std::min(channels, 2))), std::memory_order_relaxed);
    return frames;
  }
  void finish() {
    const std::scoped_lock lock{pushing_};
    ring_.finish();
  }
  double buffered() const { return static_cast<double>(ring_.in_hand()) / settings_.rate; }

  std::int64_t frames() const override { return ring_.end(); }
  float level_at(std::int64_t /*frame*/) const override {
    return ring_.in_hand() > 0 ? level_.load(std::memory_order_relaxed) : 0;
  }
  bool has_dc() const override { return true; }

  /// Drops the samples that an unheard voice has passed.
  std::int64_t skip_to(std::int64_t frame) override {
    if (!has_reader_.exchange(true)) {
      ring_.move_to(frame);
      has_reader_.store(false);
    }
    return ring_.reading_at();
  }
  std::optional<Reading> begin_track(const Request& /*request*/) override {
    if (has_reader_.exchange(true)) return std::nullopt;
    return Reading{{.ring = &ring_,
                    .latency = settings_.latency * static_cast<float>(settings_.rate),
                    .has_gaps = true,
                    .follows_drift = settings_.follow_drift},
                   nullptr,
                   ring_.reading_at()};
  }
  void end_track() override { has_reader_.store(false); }

 private:
  LiveSettings settings_;
  std::int64_t capacity_;  // Frames.
  FrameRing ring_;
  std::mutex pushing_;                   // Between the game's threads only; the audio thread just reads the ring.
  std::atomic<bool> has_reader_{false};  // The ring takes one at a time.
  std::atomic<float> level_{0};          // RMS amplitude of the latest push.
};

}  // namespace

/// Shared by the copies of a `LiveSound`, and not by its voice.
struct LiveSound::Writer {
  std::shared_ptr<LiveSource> source;

  ~Writer() { source->finish(); }
};

LiveSound::LiveSound(LiveSettings live, SoundSettings settings) {
  Status valid = check_sound_format(live.rate, live.channels);
  if (valid && !(live.latency >= 0 && live.latency < live.capacity && live.capacity <= 600))
    valid = Error{"a live sound needs 0 <= latency < capacity <= 600 seconds"};
  if (!valid) {
    sound_ = Sound::failed(valid.error(), std::move(settings));
    return;
  }
  auto source = std::make_shared<LiveSource>(live);
  writer_ = std::make_shared<Writer>();
  writer_->source = source;
  settings.max_copies = 1;
  sound_ = SoundAccess::make({std::move(settings), std::make_shared<LazyContent>(MadeSource{std::move(source)})});
}

std::size_t LiveSound::push(std::span<const float> interleaved) {
  return writer_ ? writer_->source->push(interleaved) : 0;
}

double LiveSound::buffered() const { return writer_ ? writer_->source->buffered() : 0; }

void LiveSound::finish() {
  if (writer_) writer_->source->finish();
}

}  // namespace knell
