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

  bool has_figures() const { return weight_ > 0; }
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
  bool is_sized_ = false;
  float weight_ = 0;        ///< How many probes `mean_` is worth.
  float curve_weight_ = 0;  ///< Likewise for its curve, which starts afresh when the marks are spaced anew.
  float variance_ = 0;      ///< Of one probe's late energy.
  float drift_ = 0;         ///< How far recent probes have kept to one side of the mean, in standard deviations.
  Vec3 last_origin_{};
  FixedList<Vote, 8> votes_;
  RoomFigures figures_;
};

}  // namespace knell::acoustics
