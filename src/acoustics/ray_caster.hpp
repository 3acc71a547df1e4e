#pragma once

#include <cstdint>
#include <limits>
#include <utility>

#include "knell/geometry.hpp"
#include "knell/space.hpp"

namespace knell::acoustics {

/// A test of sight runs this far past a point in the air, so that a sheet lying right on the point still blocks it.
inline constexpr float past_the_point = 0.01F;
/// It stops short of a sound, which may lie on a surface.
inline constexpr float short_of_the_sound = -0.01F;

/// The one way to the game's geometry: it converts spaces, skips the listener's and the sound's bodies, and keeps the
/// hard cap. Once the allowance is spent every ray reads as blocked, so nothing can get louder by it.
class RayCaster {
 public:
  static constexpr int unlimited = std::numeric_limits<int>::max();

  explicit RayCaster(const Space& space) : space_(space), converts_(space != Space{}) {}

  void set_geometry(const Geometry* geometry) { geometry_ = geometry; }
  const Geometry* geometry() const { return geometry_; }
  const Space& space() const { return space_; }
  void set_listener_body(BodyId body) { listener_body_ = body; }
  BodyId swap_source_body(BodyId body) { return std::exchange(source_body_, body); }

  void allow(int rays) {
    left_ = rays;
    refused_ = false;
  }
  int left() const { return left_; }
  /// True once a ray has been refused. A block seen since then proves nothing.
  bool refused() const { return refused_; }
  std::uint64_t total() const { return total_; }

  RayHit cast(Vec3 origin, Vec3 direction, float length);
  /// The first thing between two points, looking `margin` past the second.
  RayHit between(Vec3 from, Vec3 to, float margin = past_the_point);
  /// One ray, or two while the level is known to have sheets that can be met from one side only.
  bool sees(Vec3 from, Vec3 to, float margin = past_the_point) {
    return !between(from, to, margin) && sees_back_if_needed(from, to, margin);
  }
  bool sees_both_ways(Vec3 from, Vec3 to, float margin = past_the_point) {
    return !between(from, to, margin) && sees_back(from, to, margin);
  }
  /// The other half of `sees_both_ways()`, for a line that is clear going forward.
  bool sees_back(Vec3 from, Vec3 to, float margin = past_the_point);
  bool sees_back_if_needed(Vec3 from, Vec3 to, float margin = past_the_point) {
    return two_way_updates_ == 0 || sees_back(from, to, margin);
  }
  void expect_one_sided_sheets() { two_way_updates_ = 300; }
  void next_update() { two_way_updates_ -= two_way_updates_ > 0 ? 1 : 0; }

 private:
  RayHit ask_geometry(const Ray& ray);

  const Geometry* geometry_ = nullptr;
  Space space_;
  bool converts_;
  BodyId listener_body_ = 0, source_body_ = 0;
  int left_ = unlimited;
  bool refused_ = false;
  int two_way_updates_ = 0;
  std::uint64_t total_ = 0;
};

}  // namespace knell::acoustics
