#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "acoustics/doorway.hpp"
#include "acoustics/fixed_list.hpp"
#include "acoustics/ray_caster.hpp"
#include "acoustics/surfaces.hpp"
#include "knell/random.hpp"

namespace knell::acoustics {

/// The energy left in a room at even steps of distance travelled, from 1 at the start.
inline constexpr std::size_t decay_marks = 56;
using DecayCurve = std::array<Bands, decay_marks + 1>;

/// Means over a probe's rays.
struct DecayTally {
  DecayCurve curve{};
  float first_hits = 0;
  float hits = 0, metres = 0;  ///< Over the first few bounces, for the mean free path.
  float escapes = 0;           ///< After one of those bounces.
  float late_energy = 0;       ///< Summed at 1 kHz over the second and later bounces.
};

/// A few rays that bounce round a room, one cast at a time. In a room with one absorbing surface the late decay is set
/// by the rare rays that keep missing it. So every few bounces the rays are resampled, as in a particle filter: weak
/// ones give their place to copies of strong ones, and the energy is shared out so that its expected value holds.
class DecayProbe {
 public:
  static constexpr std::size_t most_walkers = 24;

  /// A ray that leaves by a door is lost, as through Sabine's open window: the next room has a reverb of its own.
  void start(Vec3 origin, const Doorways& doorways, float metres_per_mark, std::size_t walkers, Random& random);
  /// Casts one ray. False if that ends the probe.
  bool step(RayCaster& rays, Random& random);

  bool is_running() const { return !walkers_.empty(); }
  /// The tally's hits and metres are final.
  bool has_sized_room() const { return stage_end_ > marks_per_stage; }
  Vec3 origin() const { return origin_; }
  const DecayTally& tally() const { return tally_; }
  std::span<const Material> first_materials() const { return first_materials_; }

 private:
  static constexpr std::size_t marks_per_stage = 8;

  struct Walker {
    Vec3 position{}, direction{};
    Bands energy{};
    float travelled = 0;
    std::size_t mark = 1;  ///< The next one to pass. Past the last, the walker is done.
    int bounces = 0;
  };

  void advance(Walker& walker, RayCaster& rays, Random& random);
  void count_first_hit(const RayHit& hit);
  void count_hit(Walker& walker, const RayHit& hit, const Surface& surface);
  std::array<float, most_walkers> importances() const;
  void resample(Random& random);

  FixedList<Walker, most_walkers> walkers_;
  float walker_count_ = 1;
  std::size_t current_ = 0, stage_end_ = 0;
  int stage_bounces_ = 0;
  Vec3 origin_{};
  Doorways doorways_;
  float metres_per_mark_ = 0;
  DecayTally tally_;
  FixedList<Material, most_walkers> first_materials_;
};

}  // namespace knell::acoustics
