#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "knell/impact.hpp"
#include "knell/random.hpp"

namespace knell::struck {

/// A cached sound, and the volume at which it has the level asked for.
struct Take {
  const Sound& sound;
  float volume = 1;
};

/// The cached impacts, footsteps and textures of a table's materials. Each is made on first use; none is picked twice
/// running.
class Bank {
 public:
  static constexpr std::size_t variants = 4;
  static constexpr std::array impact_strengths{0.1F, 0.4F, 0.7F, 1.0F};
  static constexpr std::array footstep_strengths{0.35F, 0.65F, 1.0F};

  explicit Bank(std::uint64_t seed) : random_(seed) {}

  /// `gain` is 0 to 1; `brightness` is the share of the treble, 0 to 1, that such a hit keeps.
  Take impact(const MaterialTable& table, Material material, float gain, float brightness);
  Take footstep(const MaterialTable& table, Material material, float strength);
  const Sound& texture(const MaterialTable& table, Material material, Rubbing how);
  /// All of the material's sounds.
  std::vector<Sound> sounds(const MaterialTable& table, Material material);
  void forget(Material material);

 private:
  template <std::size_t strengths>
  struct Grid {
    std::array<std::array<Sound, variants>, strengths> sounds{};
    std::size_t last_variant = 0;
  };
  struct Shelf {
    Grid<impact_strengths.size()> impacts{};
    Grid<footstep_strengths.size()> footsteps{};
    std::array<Sound, 2> textures{};
  };

  Shelf& shelf(const MaterialTable& table, Material material);
  template <std::size_t strengths>
  Take pick(Grid<strengths>& grid, const std::array<float, strengths>& levels, float strength, float gain);

  Random random_;
  std::vector<std::unique_ptr<Shelf>> shelves_;
};

}  // namespace knell::struck
