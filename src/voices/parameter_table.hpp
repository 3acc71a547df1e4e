#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "knell/parameter.hpp"
#include "mixer/fade.hpp"

namespace knell {

/// The parameters that a game has set, for the whole engine or for one voice. They move on the engine's clock.
class ParameterTable {
 public:
  struct Entry {
    Parameter parameter{};
    Fade fade{};
    std::optional<Fade> upcoming{};  ///< A change that has waited, and takes over at its start.

    float at(std::uint64_t frame) const { return (upcoming && frame >= upcoming->start ? *upcoming : fade).at(frame); }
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
  void reserve(std::size_t count) { entries_.reserve(count); }

 private:
  std::pmr::vector<Entry> entries_;
};

}  // namespace knell
