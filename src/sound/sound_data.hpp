#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "knell/live_sound.hpp"
#include "knell/sound.hpp"
#include "sound/clip.hpp"
#include "sound/frame_ring.hpp"

namespace knell {

/// What a `LiveSound` pushes into.
struct LiveFeed {
  LiveFeed(const LiveSettings& live, std::size_t frames)
      : settings(live), ring({.channels = live.channels}, frames, 0) {}

  LiveSettings settings;
  FrameRing ring;
  std::atomic<bool> has_reader{false};  ///< The ring takes one reader at a time.

  /// Drops the samples that an unheard voice has passed, and returns the frame that is next.
  std::int64_t skip_to(std::int64_t frame) {
    if (!has_reader.exchange(true)) {
      ring.move_to(frame);
      has_reader.store(false);
    }
    return ring.reading_at();
  }
};

/// A loaded sound's audio: in memory, streamed or live.
struct SoundContent {
  AudioFormat format{};
  Clip clip{};                       ///< All of it, or a stream's head.
  DecoderFactory stream{};           ///< Set if streamed.
  std::shared_ptr<LiveFeed> live{};  ///< Set if live.
};

/// Content that is made once, by whichever thread first asks.
class LazyContent {
 public:
  explicit LazyContent(std::function<Result<SoundContent>()> make) : make_(std::move(make)) {}
  explicit LazyContent(Result<SoundContent> made) : content_(std::move(made)), ready_(true) {}

  const Result<SoundContent>& get();
  /// Null until it has been made, or if that failed.
  const SoundContent* peek() const {
    return ready_.load(std::memory_order_acquire) && *content_ ? &**content_ : nullptr;
  }
  bool has_reported_failure() const { return error_reported_.load() && peek() == nullptr; }
  /// True the first time only.
  bool claim_error_report() { return !error_reported_.exchange(true); }

 private:
  std::mutex making_;
  std::function<Result<SoundContent>()> make_;
  std::optional<Result<SoundContent>> content_;
  std::atomic<bool> ready_{false}, error_reported_{false};
};

/// All that a `Sound` is at one moment. Voices share it, so it never changes.
struct SoundDefinition {
  SoundSettings settings{};
  std::shared_ptr<LazyContent> content{};  ///< Null for variations and layers.
  std::vector<std::shared_ptr<const SoundDefinition>> parts{};
  bool layered = false;               ///< All its parts play, in place of one.
  std::size_t depth = 0, layers = 1;  ///< Of parts within parts; and the most that one play has.
  std::vector<std::string> warnings{};
  std::size_t parts_warnings = 0;  ///< This many come first and are its parts', which log them themselves.
  std::shared_ptr<std::atomic<bool>> warnings_reported{};  ///< Set if it has any of its own.

  /// Loads it. The error names the sound.
  Status load() const;
  /// The error with the sound's name before it, unless it already says the name.
  Error named(const Error& error) const;
  /// The loop in frames: never empty and never past the end, unless the content is empty.
  LoopRange loop_in(const AudioFormat& format) const;
};

/// The core's way into a `Sound`.
struct SoundAccess {
  /// Holds its settings within their ranges. With a faulty curve, the sound is a failed one.
  static Sound make(SoundDefinition definition);
  static Sound share(std::shared_ptr<const SoundDefinition> definition);
  /// The sound must not be empty.
  static const std::shared_ptr<const SoundDefinition>& definition(const Sound& sound);
};

/// Refuses a rate or channel count outside the limits.
Status check_sound_format(int rate, int channels);

}  // namespace knell
