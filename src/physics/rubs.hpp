#pragma once

#include <array>
#include <span>

#include "knell/random.hpp"
#include "knell/voice.hpp"
#include "physics/touch.hpp"

namespace knell::physics {

/// A lasting contact as it sounds now. A gain of 0 is a silent slot.
struct Rub {
  Touch touch{};
  CueKind kind = CueKind::roll;
  float gain = 0;
  float speed = 0;
};

/// Follows lasting contacts from one update to the next, and gives the loudest a slot each.
class RubTracker {
 public:
  static constexpr std::size_t most_heard = 32;
  static constexpr std::size_t slots = 2 * most_heard;

  explicit RubTracker(std::uint64_t seed) : random_(seed) {}

  /// `touches` come strongest first. A contact keeps its slot for as long as it lasts.
  std::span<const Rub, slots> follow(std::span<const Touch> touches, int budget, float seconds);
  void shift_origin(Vec3 offset) {
    for (Rub& rub : rubs_) rub.touch.position += offset;
  }

 private:
  /// A value that drifts between random targets in -1 to 1, and so never repeats.
  struct Wander {
    float value = 0, target = 0;
    float next(Random& random, float seconds);
  };
  struct Track {
    bool used = false;
    float age = 0;     ///< Seconds from the first report to the last.
    float unseen = 0;  ///< Seconds since the last report.
    float gap = 0;     ///< The seconds that have lately passed between reports.
    /// Smoothed as vectors, so that jitter to and fro comes to nothing.
    Vec3 rolling{}, slip{};
    Wander loudness{}, pace{};

    /// True once its next report is overdue.
    bool is_lost() const;
  };

  void note(const Touch& touch);
  float speed_heard(std::size_t slot);
  void sound(std::size_t slot, float speed, float seconds);

  Random random_;
  std::array<Track, slots> tracks_{};
  std::array<Rub, slots> rubs_{};
};

}  // namespace knell::physics
