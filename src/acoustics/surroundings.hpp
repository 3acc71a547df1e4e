#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include "acoustics/arrival.hpp"
#include "acoustics/doorway.hpp"
#include "acoustics/fixed_list.hpp"
#include "acoustics/ray_caster.hpp"
#include "acoustics/surfaces.hpp"

namespace knell::acoustics {

inline constexpr int rounds_to_settle = 6;

/// What stands round the listener.
struct Layout {
  std::optional<float> ceiling{};
  FixedList<EchoTap, max_echoes> echoes{};  ///< Earliest first.
  Doorways doorways{};
};

/// Finds the ceiling, the walls that answer and the openings, from a level ring of rays that turns each round.
class Surroundings {
 public:
  static constexpr int most_rays_a_step = 52;

  /// Does the next small piece of a round. True if that ends it, and the layout is new.
  bool step(RayCaster& rays, Vec3 listener);
  /// Forgets the past, and does so many rounds with no pause.
  void settle(RayCaster& rays, Vec3 listener, int rounds);
  const Layout& layout() const { return layout_; }

 private:
  static constexpr std::size_t ring_size = 48;
  static constexpr std::size_t most_reflectors = 16;

  struct Spoke {
    Vec3 direction{};
    RayHit hit{};

    float squareness() const { return hit ? std::abs(dot(hit.normal, direction)) : 0; }
  };
  /// An upright plane, seen from the round's origin.
  struct WallPlane {
    Vec3 normal{};
    float distance = 0;

    /// How far behind the plane the spoke ends.
    float depth(const Spoke& spoke) const;
    bool is_passed_by(const Spoke& spoke) const { return depth(spoke) > 0.06F; }
  };

  Spoke cast_spoke(RayCaster& rays, Vec3 direction) const;
  Spoke squared_up(RayCaster& rays, const Spoke& spoke) const;
  void begin_round(RayCaster& rays, Vec3 listener);
  void try_reflector(RayCaster& rays, Vec3 aim);
  void recheck_doorway(RayCaster& rays, const Doorway& doorway);
  void look_for_doorway(RayCaster& rays, std::size_t spoke, std::size_t stride);
  Vec3 doorway_edge(RayCaster& rays, const WallPlane& wall, Vec3 open, Vec3 shut) const;
  void finish_round();

  Layout layout_, next_;
  Vec3 origin_{};
  float turn_ = 0;
  std::size_t cursor_ = 0;
  std::array<Spoke, ring_size> ring_{};
  FixedList<Vec3, 2 * most_reflectors> tried_;
  FixedList<EchoTap, most_reflectors> reflectors_, old_reflectors_;
};

}  // namespace knell::acoustics
