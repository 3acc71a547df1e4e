#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "knell/setting_table.hpp"
#include "knell/sound.hpp"
#include "sound/source.hpp"

namespace knell {

/// A source that is made once, by whichever thread first asks.
class LazyContent {
 public:
  explicit LazyContent(std::function<MadeSource()> make) : make_(std::move(make)) {}
  explicit LazyContent(MadeSource made) : content_(std::move(made)), ready_(true) {}

  const MadeSource& get();
  /// Makes it if need be, but gives up at once if another thread is doing so. True if `get()` will not wait.
  bool make_unless_busy();
  bool is_made() const { return ready_.load(std::memory_order_acquire); }
  /// Null until it has been made, or if that failed.
  Source* peek() const { return is_made() && *content_ ? (*content_)->get() : nullptr; }
  bool has_reported_failure() const { return error_reported_.load() && peek() == nullptr; }
  /// True the first time only.
  bool claim_error_report() { return !error_reported_.exchange(true); }

 private:
  void make();

  std::mutex making_;
  std::function<MadeSource()> make_;
  std::optional<MadeSource> content_;
  std::atomic<bool> ready_{false}, error_reported_{false};
};

/// All that a `Sound` is at one moment. Voices share it, so it never changes.
struct SoundDefinition {
  SoundSettings settings{};
  std::shared_ptr<LazyContent> content{};  ///< Null for variations and layers.
  std::vector<std::shared_ptr<const SoundDefinition>> parts{};
  bool layered = false;                          ///< All its parts play, in place of one.
  std::size_t depth = 0, layers = 1;             ///< Of parts within parts; and the most that one play has.
  bool has_curves = false;                       ///< Of its own.
  bool has_repeat = false, has_release = false;  ///< In it or any part.
  /// Its layers as one clip, once something has asked for its samples.
  struct Mixdown {
    std::mutex making;
    std::optional<MadeSource> source;
  };
  std::shared_ptr<Mixdown> mixdown{};
  std::vector<std::string> warnings{};
  std::size_t parts_warnings = 0;  ///< This many come first and are its parts', which log them themselves.
  std::shared_ptr<std::atomic<bool>> warnings_reported{};  ///< Set if it has any of its own.

  /// Loads it. The error names the sound.
  Status load() const;
  /// True if `load()` has nothing left to make.
  bool is_made() const;
  /// The error with the sound's name before it, unless it already says the name.
  Error named(const Error& error) const;
  /// The loop in frames: never empty and never past the end, unless the content is empty.
  LoopRange loop_in(const AudioFormat& format) const;
};

template <class Visit>
void for_each_curve(const SoundCurves& curves, Visit visit) {
  for_each_setting([&](const Setting& setting, auto...) {
    if (setting.curves != nullptr) std::ranges::for_each(curves.*setting.curves, visit);
  });
}

/// The core's way into a `Sound`.
struct SoundAccess {
  /// Holds its settings within their ranges. With a faulty curve, the sound is a failed one.
  static Sound make(SoundDefinition definition);
  static Sound share(std::shared_ptr<const SoundDefinition> definition);
  /// The sound must not be empty.
  static const std::shared_ptr<const SoundDefinition>& definition(const Sound& sound);
};

}  // namespace knell
