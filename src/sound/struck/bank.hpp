#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "knell/impact.hpp"
#include "knell/random.hpp"

namespace knell::struck {

/// A cached sound, and the volume at which it has the level asked for.
struct Take {
  Sound sound{};  ///< None if it must wait for the next update.
  float volume = 1;
};

/// The cached impacts, footsteps and textures of a table's materials. Each is made on first use, but only so many
/// frames in one update: after that the nearest sound that the material already has stands in, or the caller waits.
class Bank {
 public:
  static constexpr std::size_t variants = 4;
  static constexpr std::array impact_strengths{0.1F, 0.4F, 0.7F, 1.0F};
  static constexpr std::array footstep_strengths{0.35F, 0.65F, 1.0F};
  /// No sound is begun once an update has made this many frames: enough for a first hit of any three built-in
  /// materials.
  static constexpr std::int64_t frames_per_update = 80'000;
  /// The same for a sound whose stand-in has another strength, and so another brightness.
  static constexpr std::int64_t strength_frames_per_update = 50'000;
  /// The same for a sound that has a stand-in of its own strength, and for a texture, which is long and in no hurry.
  static constexpr std::int64_t spare_frames_per_update = 20'000;

  explicit Bank(std::uint64_t seed);
  ~Bank();

  /// `gain` is 0 to 1; `brightness` is the share of the treble, 0 to 1, that such a hit keeps.
  Take impact(const MaterialTable& table, Material material, float gain, float brightness);
  /// Never waits.
  Take footstep(const MaterialTable& table, Material material, float strength);
  /// None if it must wait.
  Sound texture(const MaterialTable& table, Material material, Rubbing how);
  void end_update() { frames_made_ = 0; }

  /// Makes all that the material has no recording for.
  void preload(const MaterialTable& table, Material material);
  void forget(Material material);

 private:
  class Grid;
  struct Shelf;

  Shelf& shelf(const MaterialTable& table, Material material);
  Take pick(Grid& grid, float strength, float gain);
  void count(const Sound& made) { frames_made_ += made.format()->frames; }

  Random random_;
  std::vector<std::unique_ptr<Shelf>> shelves_;
  std::int64_t frames_made_ = 0;
};

}  // namespace knell::struck
