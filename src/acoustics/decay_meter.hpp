#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "acoustics/decay_probe.hpp"

namespace knell::acoustics {

inline constexpr int probes_to_settle_room = 20;

struct RoomFigures {
  Bands rt60{};  ///< Zero where there is no tail.
  float enclosure = 0;
  float size = 0;  ///< The mean free path.
  std::optional<Material> material{};
};

/// T30 in each band, air loss included. The curve's late slope is carried on for as far as it takes to fall 35 dB.
Bands decay_times(const DecayCurve& curve, float metres_per_mark);

/// Blends one probe after another into a room's figures.
class DecayMeter {
 public:
  /// Casts one ray. True if that ends a probe.
  bool step(RayCaster& rays, Random& random, Vec3 origin, const Doorways& doorways);
  /// Forgets the past, and takes so many probes with no pause.
  void settle(RayCaster& rays, Random& random, Vec3 origin, const Doorways& doorways, int probes);
  /// Likewise for one probe of few rays, which the next replaces.
  void sketch(RayCaster& rays, Random& random, Vec3 origin, const Doorways& doorways);
  /// The level has changed in this share of all directions. True once that adds up to another room, whose figures start
  /// afresh.
  bool doubt(float share);

  /// The last probe agreed with those from other places, and no door lies between it and this place.
  bool knows_room(Vec3 origin, const Doorways& doorways) const {
    return agrees_ && !leaves_room(doorways, last_origin_, origin);
  }
  const RoomFigures& figures() const { return figures_; }

 private:
  struct Vote {
    Material material = Material::standard;
    float share = 0;
  };

  /// True if that changes their spacing.
  bool space_marks_for(float size);
  float blend_share(Vec3 origin, const Doorways& doorways);
  void blend(float share);
  void count_votes(float share);
  void work_out_figures(float share);

  DecayProbe probe_;
  DecayTally mean_;
  float metres_per_mark_ = 2;
  std::size_t walkers_ = DecayProbe::most_walkers;
  bool is_sized_ = false;
  float doubt_ = 0;  ///< The share of all directions that has lately changed.
  bool agrees_ = false;
  float weight_ = 0;        ///< How many probes `mean_` is worth.
  float curve_weight_ = 0;  ///< Likewise for its curve, which starts afresh when the marks are spaced anew.
  float variance_ = 0;      ///< Of one probe's late energy.
  float drift_ = 0;         ///< How far recent probes have kept to one side of the mean, in standard deviations.
  Vec3 last_origin_{};
  FixedList<Vote, 8> votes_;
  RoomFigures figures_;
};

}  // namespace knell::acoustics
