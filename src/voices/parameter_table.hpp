#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "knell/parameter.hpp"
#include "mixer/fade.hpp"
#include "voices/update_time.hpp"

namespace knell {

/// So that the way from one value to another is finite.
inline constexpr float highest_parameter = 1e37F;

/// The parameters that a game has set, for the whole engine or for one voice. Their frames are the engine's.
class ParameterTable {
 public:
  struct Entry {
    Parameter parameter{};
    Fade fade{};
    std::optional<Fade> upcoming{};  ///< A change that has waited, and takes over at its start.
    bool is_exempt = false;          ///< From `fall_behind()`.

    /// The one that is in force at a frame.
    const Fade& fade_at(std::uint64_t frame) const { return upcoming && frame >= upcoming->start ? *upcoming : fade; }
    float at(std::uint64_t frame) const { return fade_at(frame).at(frame); }
    /// The first stretch of the upcoming change, if that starts after the frame `after` and within two updates.
    TimedGlide glide(std::uint64_t after, const UpdateTime& time) const {
      if (!upcoming || upcoming->start <= after || upcoming->start >= time.soon) return {};
      return {upcoming->start,
              std::max(std::min(upcoming->end, time.soon), upcoming->start + time.frames(exact_glide))};
    }
  };

  explicit ParameterTable(std::pmr::memory_resource* memory = std::pmr::get_default_resource()) : entries_(memory) {}

  std::span<const Entry> all() const { return entries_; }
  const Entry* find(const Parameter& parameter) const {
    for (const Entry& entry : entries_)
      if (entry.parameter == parameter) return &entry;
    return nullptr;
  }
  /// 0 until it is set.
  float at(const Parameter& parameter, std::uint64_t frame) const {
    const Entry* entry = find(parameter);
    return entry != nullptr ? entry->at(frame) : 0;
  }

  /// Moves it to `value` over `frames`, from the frame `start`, which is `now` or later. One that is new here starts
  /// from `before`. False if the table is full.
  bool set(const Parameter& parameter, float value, std::uint64_t now, std::uint64_t start, std::uint64_t frames,
           float before = 0);
  /// Whether a change at another frame is already in hand, so that one at `start` has to wait its turn.
  bool has_upcoming(const Parameter& parameter, std::uint64_t now, std::uint64_t start) const;
  /// Takes back its upcoming change.
  void withdraw(const Parameter& parameter);

  /// Puts off the ramps that are under way, for a time that has lost so many frames to the engine's since `then`.
  /// False if none is under way or to come.
  bool fall_behind(double frames, std::uint64_t then, std::uint64_t now);
  /// Spares from that the changes that start from this frame on, until the next call.
  void exempt_from(std::uint64_t frame);
  void reserve(std::size_t count) { entries_.reserve(count); }

 private:
  std::pmr::vector<Entry> entries_;
};

}  // namespace knell
