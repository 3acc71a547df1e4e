#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "knell/category.hpp"
#include "knell/output.hpp"
#include "mixer/plan.hpp"
#include "voices/bus_clock.hpp"

namespace knell {

struct CategoryState {
  Category name{};
  Fade volume{}, pitch{};
  Fade dullness = Fade::steady(0);
  float player_volume = 1;
  bool muted = false;
  bool paused = false;
  std::shared_ptr<Effect> effect{};

  float trim() const { return muted ? 0 : player_volume; }
};

/// What a category and the master together do to each voice in it.
struct CategoryInfluence {
  float gain = 1;  ///< The highest that it is or is fading to.
  float pitch = 1;
  bool paused = false;
};

/// The game thread's side of the buses. The master is bus 0.
class CategoryTable {
 public:
  CategoryTable();

  std::optional<std::uint8_t> find(Category name) const;
  /// None if the table is full.
  std::optional<std::uint8_t> find_or_add(Category name);
  CategoryState& operator[](std::size_t bus) { return categories_[bus]; }
  std::span<const CategoryState> all() const { return categories_; }

  /// False if there are too many.
  bool set_ducking(const DuckingPlan& ducking);

  /// Works out each `influence()`, with pitch fades read at `next`, and moves each `clock()` on to `now`.
  void evaluate(std::uint64_t now, std::uint64_t next, int glide_quanta);
  const BusClock& clock(std::size_t bus) const { return clocks_[bus]; }
  const CategoryInfluence& influence(std::size_t bus) const { return influences_[bus]; }

  void write(MixPlan& plan) const;

 private:
  std::vector<CategoryState> categories_;
  std::vector<DuckingPlan> duckings_;
  std::array<CategoryInfluence, max_categories> influences_{};
  std::array<BusClock, max_categories> clocks_{};
};

}  // namespace knell
