#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "acoustics/arrival.hpp"
#include "acoustics/fixed_list.hpp"
#include "acoustics/ray_caster.hpp"
#include "acoustics/surfaces.hpp"
#include "knell/random.hpp"

namespace knell::acoustics {

struct RoomFigures {
  RoomTail tail{};
  float enclosure = 0;
  float size = 0;  ///< The mean free path.
  std::optional<Material> material{};
};

/// The energy left in a room at even steps of distance travelled, from 1 at the start.
inline constexpr std::size_t decay_marks = 32;
using DecayCurve = std::array<Bands, decay_marks + 1>;

/// T30 in each band, air loss included. The curve's late slope is carried on for as far as it takes to fall 35 dB.
Bands decay_times(const DecayCurve& curve, float metres_per_mark);

/// Measures a room's decay from rays that bounce, a probe of so many paths at a time. It can pause after any ray.
class DecayMeter {
 public:
  /// Casts one ray. True if that ends a probe of `paths`, which is then blended into the figures.
  bool step(RayCaster& rays, const Surfaces& surfaces, Random& random, Vec3 origin, int paths);
  /// Forgets the past, and measures with no pause.
  void settle(RayCaster& rays, const Surfaces& surfaces, Random& random, Vec3 origin, int paths);

  bool has_figures() const { return weight_ > 0; }
  const RoomFigures& figures() const { return figures_; }

 private:
  struct Walker {
    Vec3 position{}, direction{};
    Bands energy{};
    float travelled = 0;
    float late_energy = 0;  ///< Summed at 1 kHz over its second and later bounces.
    std::size_t mark = 0;   ///< The next one to pass; 0 between paths.
    int bounces = 0;
  };
  struct Vote {
    Material material = Material::standard;
    float share = 0;
  };
  /// Sums over a probe's paths, or means over many probes.
  struct Tally {
    DecayCurve curve{};
    float first_hits = 0, hits = 0, metres = 0, late_energy = 0, late_energy_squared = 0;
  };

  void launch(Random& random, Vec3 origin, int paths);
  bool advance(RayCaster& rays, const Surfaces& surfaces, Random& random);
  void pass_marks();
  void extend_walker();
  void vote(Material material);
  float blend_weight(Vec3 origin) const;
  void finish_probe(Vec3 origin);
  void work_out_figures();

  Walker walker_;
  Tally probe_, mean_;
  int paths_done_ = 0;
  float turn_ = 0;
  float metres_per_mark_ = 2;
  float weight_ = 0;  ///< How many paths `mean_` is worth.
  bool curve_is_known_ = false;
  Vec3 last_origin_{};
  FixedList<Vote, 8> votes_;
  RoomFigures figures_;
};

}  // namespace knell::acoustics
