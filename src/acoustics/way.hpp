#pragma once

#include <cstddef>

#include "acoustics/fixed_list.hpp"
#include "acoustics/ray_caster.hpp"
#include "knell/random.hpp"

namespace knell::acoustics {

/// Metres. A narrower gap passes nothing.
inline constexpr float crack = 0.03F;

/// A line through the air from the listener to a sound, each leg of which has been seen to be clear.
struct Way {
  struct Point {
    Vec3 at{};
    bool loose = false;  ///< A bend that may not be resting on its corner.
  };
  static constexpr std::size_t max_points = 42;

  FixedList<Point, max_points> points{};  ///< The listener, the bends, the sound. Empty if there is no way.
  float drift = 0;  ///< Metres that its ends have moved since its bends last slid; endless if never.

  void make_straight(Vec3 listener, Vec3 source);

  explicit operator bool() const { return !points.empty(); }
  bool bends() const { return points.size() > 2; }
  bool is_loose() const;
  float length() const { return length_between(points[0].at, points.back().at); }
  /// With its ends moved to these places.
  float length_between(Vec3 listener, Vec3 source) const;
  /// How far past its end a ray along the leg that ends at this point should look.
  float margin_at(std::size_t point) const { return point + 1 == points.size() ? short_of_the_sound : past_the_point; }
};

/// Moves the way's ends and recasts every leg. An end that has lost sight of its bend leaves its old place behind as a
/// new one. False if the way is blocked.
bool follow_way(Way& way, RayCaster& rays, Vec3 listener, Vec3 source);

/// Whether it squeezes through a crack, as round a shut door. Rays find cracks only by chance, so it is then plugged.
/// One that it follows a wall through, as beside a lift, takes twice the rays and is found only with `along_walls`.
bool is_pinched(const Way& way, RayCaster& rays, bool along_walls = false);

/// For a line that only just clips an edge, so many metres along: pulled tight, a way round that has no bend left. None
/// if it does more than clip.
Way way_past_grazed_edge(Vec3 listener, Vec3 source, float metres, RayCaster& rays);

/// A loose way that leaps over all that `way` goes round under open sky, or none. Random rays run mostly level, and
/// are slow to find that a wall or a hut is shorter to cross than to pass. The rest of `way` is taken to be clear.
Way way_over_the_top(Way way, RayCaster& rays);

/// False if it passes through a sheet from behind, which some geometry does not report.
bool is_clear_backwards(const Way& way, RayCaster& rays);

/// Pulls the way tight, like a string. If the rays run out it stays whole, and loose. False if the tight way turns out
/// to pass through a sheet from behind.
bool pull_way(Way& way, RayCaster& rays, Random& random);

}  // namespace knell::acoustics
