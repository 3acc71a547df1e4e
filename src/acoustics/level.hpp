#pragma once

#include <cstdint>
#include <span>

#include "acoustics/cells.hpp"
#include "acoustics/diffraction.hpp"
#include "acoustics/exchange.hpp"
#include "acoustics/roadmap.hpp"

namespace knell::acoustics {

/// All that rays have found out about a level, whoever listens, in a frame of reference that moves with it.
class Level {
 public:
  Level(const Geometry* geometry, const Surfaces& surfaces, const Space& space, std::uint64_t seed);
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;

  /// Moves the frame with the level, and asks the geometry what else has changed.
  void begin_update(double now, const Frame& motion);
  void shift_origin(Vec3 offset);
  /// Boxes round whatever large thing has changed, in this update.
  std::span<const Box> changes() const { return changes_; }
  /// When anything, however small, last did.
  double changed_at() const { return changed_at_; }
  /// Changes can only be found by casting rays again: the geometry cannot tell, or all of it is moving.
  bool is_blind() const { return !is_told_ || now_ < carried_until_; }

  /// Casts so many known rays again, if it is blind.
  void poll(int count);
  /// Learns while more than `rays_to_leave` are left. False once there is nothing left to learn.
  bool learn(int rays_to_leave = 0);
  bool is_learning() const { return is_learning_; }
  /// Some of what it has learnt is known to be wrong.
  bool is_outdated() const { return !unheeded_.empty() || roadmap.has_work() || cells.is_outdated(); }
  /// Brings the exchange up to date with the cells, taking up to so many sweeps over it.
  void digest(int sweeps);
  /// Changes whenever the exchange does.
  std::uint32_t digested() const { return digested_; }
  /// How many sweeps over the exchange take as long as so many rays, and at least one.
  int sweeps_worth(int ray_count) const;

  RayCaster rays;
  Random random;
  AirGraph graph;
  Edges edges;
  Slits slits{rays};
  Roadmap roadmap{graph, edges, rays, random};
  Openings openings;
  Cells cells{graph, roadmap, openings, rays, random};
  Exchange exchange;
  Diffraction diffraction{edges, slits, rays.surfaces()};

 private:
  void take_change(const Box& box);

  FixedList<Box, 32> changes_, unheeded_;
  std::uint64_t cursor_ = 0;
  double now_ = 0, changed_at_ = -1, carried_until_ = -1, heed_at_ = 0;
  std::uint32_t counted_ = 0, digested_ = 0;
  bool is_told_ = false, is_learning_ = true, is_shifting_ = false;
};

}  // namespace knell::acoustics
