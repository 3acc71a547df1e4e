#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "dsp/resampler.hpp"
#include "mixer/fade.hpp"
#include "mixer/routing.hpp"
#include "sound/source.hpp"

namespace knell {

/// A strip is one signal on its way through a filter to the speakers, ears and reverbs. A track has one for each of its
/// channels, or for each mix of them.
inline constexpr std::size_t most_strips_of_track = 8;
static_assert(most_strips_of_track >= max_sound_channels);
/// Every track can have two strips, and this many can have more.
inline constexpr std::size_t most_wide_tracks = 32;
constexpr std::size_t strip_slots_for(std::size_t track_slots) {
  return 2 * track_slots + most_wide_tracks * most_strips_of_track;
}

struct StripPlan {
  Routing routing{};
  /// How much it takes of each channel, if its track mixes them.
  std::array<float, max_sound_channels> weights{};
};

/// A track is one unbroken stretch of a voice in the mixer. Pausing, seeking or losing the voice fades the track out,
/// and coming back starts another. This part is written before the track enters a plan, and left until it finishes.
struct TrackStart {
  Supply supply{};
  Timeline timeline{};
  dsp::Cursor cursor{};
  std::uint64_t start_frame = 0;
  std::int64_t fade_in = 0, fade_out = 0;  ///< Frames of the source from the timeline's start, and up to its end.
  std::uint32_t first_strip = 0;           ///< Among the mixer's strip slots.
  std::uint8_t channels = 1, strips = 1;
  bool mixes_channels = false;  ///< Otherwise each strip is one channel.
  bool long_taps = false;
  bool oversamples_ring = false;  ///< As cleanly as a clip, at twice the cost.
  bool blocks_dc = false;
  /// It carries on a voice that was at `cursor` on `start_frame`, so it skips whatever it is late by.
  bool keeps_time = false;
};

/// The mixer's answer about a track.
class TrackStatus {
 public:
  struct Place {
    double position = 0;      ///< Frames of the source, with loops unrolled.
    std::uint64_t frame = 0;  ///< When it was there. 0 until the mixer has met the track.
  };

  /// Before the track enters a plan.
  void reset() {
    frame_.store(0, std::memory_order_relaxed);
    finished_.store(false, std::memory_order_relaxed);
  }
  /// The mixer, after each quantum.
  void report(Place place, bool finished) {
    positions_[turn_of(place.frame)].store(place.position, std::memory_order_release);
    frame_.store(place.frame, std::memory_order_release);
    finished_.store(finished, std::memory_order_release);
  }

  /// Tries again only if the mixer has moved on meanwhile, so it never waits for it.
  Place place() const {
    for (;;) {
      const std::uint64_t frame = frame_.load(std::memory_order_acquire);
      const double position = positions_[turn_of(frame)].load(std::memory_order_acquire);
      if (frame == frame_.load(std::memory_order_relaxed)) return {position, frame};
    }
  }
  bool is_finished() const { return finished_.load(std::memory_order_acquire); }

 private:
  static std::size_t turn_of(std::uint64_t frame) { return frame / dsp::quantum % 2; }

  std::array<std::atomic<double>, 2> positions_{};  // Written in turn, so that the one for `frame_` stays put.
  std::atomic<std::uint64_t> frame_{0};
  std::atomic<bool> finished_{false};
};

struct TrackPlan {
  std::uint32_t first_strip = 0;  ///< In `MixPlan::strips`.
  std::uint32_t serial = 0;       ///< Changes when the slot gets a new track.
  std::uint16_t slot = 0;
  std::uint8_t bus = 0;
  bool open = true;  ///< Once false, the track fades out and finishes.
  double step = 1;   ///< Source frames for each output frame.
  /// The voice's gain and the layer's. A fade that the mixer meets before its start is followed to the sample.
  Fade volume{}, level{};
  float low_pass_hz = 0, high_pass_hz = 0;  ///< Two-pole Butterworth. 0 is off.
  /// What takes the place of the step and the cutoffs, at a frame of its own.
  struct Timed {
    TimedGlide glide{};
    double step = 1;
    float low_pass_hz = 0, high_pass_hz = 0;
  } timed{};
};

}  // namespace knell
