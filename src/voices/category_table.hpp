#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "knell/bus.hpp"
#include "knell/category.hpp"
#include "knell/internal/own_time.hpp"
#include "mixer/plan.hpp"
#include "voices/bus_clock.hpp"
#include "voices/parameter_table.hpp"

namespace knell {

struct CategoryState {
  Category name{};
  std::uint8_t parent = 0;  ///< The master is its own.

  // Set by the game's calls.
  Fade volume{}, pitch{};
  Fade low_pass_octaves = Fade::steady(0);
  float player_volume = 1;
  bool muted = false;
  bool paused = false;
  std::vector<std::shared_ptr<Effect>> effects{};

  // Its settings, and what they came to in the last update.
  std::optional<BusSettings> settings{};
  float mix_gain = 1, mix_pitch = 1, timed_mix_pitch = 1;
  TimedGlide glide{}, pitch_glide{};  ///< To the gain and the chain, and to `timed_mix_pitch`.
  ChainPlan chain{};
  bool has_chain = false;
  std::shared_ptr<DelayEffect> delay{};

  float trim() const { return muted ? 0 : player_volume; }
  float gain(std::uint64_t now) const { return volume.highest_from(now) * trim() * mix_gain; }
  bool has_own_time() const { return knell::has_own_time(name, settings ? &*settings : nullptr); }
};

/// What a category and those above it together do to each voice in it.
struct CategoryInfluence {
  float gain = 1;  ///< The highest that it is or is fading to.
  float pitch = 1;
  bool paused = false;
  float timed_pitch = 1;  ///< What `pitch_glide`, if there is one, takes it to.
  TimedGlide pitch_glide{};
};

/// The game thread's side of the buses. The master is bus 0, and a bus comes after its parent.
class CategoryTable {
 public:
  /// The parameters that the engine supplies to a mix: those of the first listener.
  struct Supplied {
    float speed = 0, indoors = 0;
  };

  CategoryTable(int rate, const ParameterTable& parameters);

  std::optional<std::uint8_t> find(Category name) const;
  /// Adds its parents too. None if the table is full.
  std::optional<std::uint8_t> find_or_add(Category name);
  /// How many buses that would add.
  std::size_t missing(Category name) const { return find(name) ? 0 : 1 + missing(name.parent()); }
  CategoryState& operator[](std::size_t bus) { return categories_[bus]; }
  const CategoryState& operator[](std::size_t bus) const { return categories_[bus]; }
  std::span<const CategoryState> all() const { return categories_; }

  /// They must have passed `check()`, and the buses that duck it must be in the table.
  void set_settings(std::uint8_t bus, BusSettings settings);
  /// Replaces any between the same two buses. False if there are too many.
  bool set_ducking(const DuckingPlan& ducking);
  /// In the order of the plan's.
  std::span<const DuckingPlan> duckings() const { return duckings_; }

  /// Works out each `influence()`, with pitch fades and curves read for the next update, and moves each `clock()` on.
  void evaluate(const UpdateTime& time, int glide_quanta, Supplied supplied);
  /// What the volumes and mutes from a bus up come to, with the game's calls since the last update.
  float gain(std::size_t bus, std::uint64_t now) const;
  const BusClock& clock(std::size_t bus) const { return clocks_[bus]; }
  const CategoryInfluence& influence(std::size_t bus) const { return influences_[bus]; }
  /// The cutoffs of a bus's own filters, if they are on.
  std::optional<float> low_pass_hz(std::size_t bus, std::uint64_t now) const;
  std::optional<float> high_pass_hz(std::size_t bus) const;
  /// How far a low-pass at this cutoff is closed.
  float low_pass_octaves(float cutoff_hz) const;

  /// The highest true peak of the output, as a gain.
  void set_ceiling(std::optional<float> ceiling) { ceiling_ = ceiling; }

  void write(MixPlan& plan) const;

 private:
  void follow_settings(std::uint8_t bus, const UpdateTime& time, Supplied supplied);

  int rate_;
  const ParameterTable& parameters_;
  std::optional<float> ceiling_;
  std::vector<CategoryState> categories_;
  std::vector<DuckingPlan> duckings_;
  std::array<CategoryInfluence, max_categories> influences_{};
  std::array<BusClock, max_categories> clocks_{};
};

}  // namespace knell
