#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "acoustics/exchange.hpp"
#include "acoustics/frame.hpp"

namespace knell::acoustics {

/// A flat surface in a listener's sight, which may reflect a sound.
struct Mirror {
  Vec3 normal{};  ///< Towards the listener.
  float offset = 0;
  Box seen{};  ///< Round the places where rays met it.
  Material material = Material::standard;
  float share = 0;  ///< Of all directions.
  /// Of those places, from the first and weighted by share: the sums of x, z, x², xz and z².
  Vec3 first{};
  std::array<float, 5> moments{};

  void take_in(Vec3 point, float its_share);
  /// Metres. For a level mirror, in this level direction; for any other, along its foot.
  float span_along(Vec3 direction) const;
  float height_of(Vec3 point) const { return dot(point, normal) - offset; }
  Vec3 image_of(Vec3 point) const { return point - normal * (2 * height_of(point)); }
};
inline constexpr std::size_t max_mirrors = 24;
using Mirrors = FixedList<Mirror, max_mirrors>;

/// A listener's rays all round, recast a few at a time as the listener moves.
class View {
 public:
  static constexpr std::size_t ray_count = 512;

  /// What they show.
  struct Summary {
    Mirrors mirrors{};  ///< Largest first.
    FixedList<PartShare, Carrier::max_parts> parts{};
    float enclosure = 0;
    Cover cover{};
  };

  View();

  void forget();
  /// Recasts all of them in time.
  void outdate() { left_to_cast_ = ray_count; }
  /// Recasts those that cross the box before any other. True if there are any.
  bool outdate(const Box& box);
  /// Casts those that cross a change, and up to `count` of the rest, while more than `rays_to_leave` are left.
  void cast(Vec3 origin, std::size_t count, int rays_to_leave, Cells& cells, const RayCaster& rays);

  /// The share of all directions in which something quite else has been met across a change, since the last call.
  float take_upheaval() { return std::exchange(upheaval_, 0.0F); }

  /// Whether a few of the rays, all moved by about so much, still meet what they did.
  bool is_the_same_from(Vec3 offset, RayCaster& rays) const;

  /// Writes each cell's share of them, and brings `summary()` up to date. False if nothing has changed.
  bool sum_up(const AirGraph& graph, Exchange::Field& lit);
  const Summary& summary() const { return summary_; }

 private:
  struct Sight {
    Vec3 direction{};
    Cells::Sample met{};
    RayHit hit{};
  };

  void add_to_summary(const Sight& sight, float share);

  std::array<Sight, ray_count> sights_{};
  std::size_t next_ = 0, left_to_cast_ = ray_count;
  bool has_stale_ = false, has_changed_ = false;
  float upheaval_ = 0;
  Summary summary_;
};

/// Little reverberates where less than this share of all directions meet something.
constexpr bool is_outdoors(float enclosure) { return enclosure < 0.9F; }
/// From 0 under open sky to 1, for a place where this share of all directions meet something.
constexpr float indoors_of(float enclosure) { return smoothstep((enclosure - 0.8F) / 0.17F); }

}  // namespace knell::acoustics
