#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "dsp/mix.hpp"
#include "knell/math.hpp"

namespace knell {

/// The shortest time over which anything audible changes, in seconds.
inline constexpr float shortest_glide = 0.015F;

/// A value that moves evenly between two frames of the engine's clock. Both threads can read it off, so it runs on
/// while the game stalls.
struct Fade {
  float from = 1, to = 1;
  std::uint64_t start = 0, end = 0;
  /// For a gain: its power moves along a raised cosine, so that one going up and one going down keep their sum.
  bool equal_power = false;

  static Fade steady(float value) { return {value, value}; }

  float at(std::uint64_t frame) const {
    if (frame >= end) return to;
    if (frame <= start) return from;
    // Signed numbers convert in one instruction.
    const float share = static_cast<float>(static_cast<std::int64_t>(frame - start)) /
                        static_cast<float>(static_cast<std::int64_t>(end - start));
    if (!equal_power) return from + (to - from) * share;
    const float angle = share * (std::numbers::pi_v<float> / 2);
    return std::hypot(from * std::cos(angle), to * std::sin(angle));
  }
  /// Sets off from wherever it is at `now`.
  void go_to(float value, std::uint64_t now, std::uint64_t frames) {
    *this = frames == 0 ? steady(value) : Fade{at(now), value, now, now + frames};
  }
  /// The highest it will be from `now` on.
  float highest_from(std::uint64_t now) const { return now >= end || to > from ? to : at(now); }

  /// Its next corner after `now`, or `now` while it curves too tightly for a straight line over a quantum.
  std::uint64_t straight_until(std::uint64_t now) const {
    if (end <= now) return UINT64_MAX;
    if (start > now) return start;
    return equal_power && end - start < 16 * dsp::quantum ? now : end;
  }

  friend bool operator==(const Fade&, const Fade&) = default;
};

/// The frames of the engine's clock over which a change that has waited for its moment is made, in place of the glide
/// from one plan to the next. By default there is none.
struct TimedGlide {
  std::uint64_t start = 0, end = 0;

  explicit operator bool() const { return end != 0; }
  /// How much of it is done by a frame, from 0 to 1.
  float progress(std::uint64_t frame) const { return Fade{0, 1, start, end}.at(frame); }
};

inline float straight(dsp::Slope slope, std::size_t frame) {
  return slope.from + (slope.to - slope.from) * (static_cast<float>(frame) / dsp::quantum);
}

/// Follows a fade on the audio thread. Where the fade jumps, or is quicker than `shortest_glide`, it glides, unless it
/// knew of the fade before its start.
class FadeFollower {
 public:
  /// For when nothing is sounding, so that no glide is needed.
  void jump(const Fade& fade, std::uint64_t now) {
    fade_ = fade;
    const float value = fade.at(now);
    slope_ = {value, value};
    quanta_left_ = 0;
    is_exact_ = false;
  }

  float value() const { return slope_.to; }

  /// Over the quantum that starts at `now`.
  dsp::Slope next(const Fade& fade, std::uint64_t now, int glide_quanta) {
    float value = slope_.to;
    if (now >= fade.end && value == fade.to) {
      jump(fade, now);
      return slope_;
    }
    if (fade != fade_) {
      fade_ = fade;
      const std::uint64_t quanta_to_start = fade.start > now ? (fade.start - now) / dsp::quantum : UINT64_MAX;
      quanta_left_ = static_cast<int>(std::min<std::uint64_t>(glide_quanta, quanta_to_start));
    }
    is_exact_ = quanta_left_ == 0;
    if (is_exact_) return slope_ = dsp::approach(value, fade.at(now + dsp::quantum), 1);
    // Aims at where the fade will be when the glide ends, so a fade that is followed from its start is followed
    // exactly.
    const float aim = fade.at(now + static_cast<std::uint64_t>(quanta_left_) * dsp::quantum);
    return slope_ = dsp::approach(value, aim, 1 / static_cast<float>(quanta_left_--));
  }

  /// After `next()`: true if a straight line over that quantum misses a corner of the fade, or a tight curve.
  bool bends_within(std::uint64_t now) const { return is_exact_ && fade_.straight_until(now) < now + dsp::quantum; }
  /// After `next()`: the value at one frame of that quantum.
  float within(std::uint64_t now, std::size_t frame) const {
    return bends_within(now) ? fade_.at(now + frame) : straight(slope_, frame);
  }

 private:
  Fade fade_;
  dsp::Slope slope_{1, 1};
  int quanta_left_ = 0;
  bool is_exact_ = false;
};

/// Opens and closes over a number of quanta, with rounded corners.
class Gate {
 public:
  void jump(bool open) { travel_ = open ? 1 : 0; }
  bool is_shut() const { return travel_ == 0; }

  dsp::Slope next(bool open, int quanta) {
    if (travel_ == (open ? 1 : 0)) return {travel_, travel_};
    const float from = smoothstep(travel_);
    travel_ = std::clamp(travel_ + (open ? 1.0001F : -1.0001F) / static_cast<float>(quanta), 0.0F, 1.0F);
    return {from, smoothstep(travel_)};
  }

 private:
  float travel_ = 0;
};

}  // namespace knell
