#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "acoustics/fixed_list.hpp"
#include "acoustics/frame.hpp"
#include "acoustics/surfaces.hpp"
#include "knell/geometry.hpp"
#include "knell/space.hpp"

namespace knell::acoustics {

/// A test of sight runs this far past a point in the air, so that a sheet lying right on the point still blocks it.
inline constexpr float past_the_point = 0.01F;
/// It stops short of a sound, which may lie on a surface.
inline constexpr float short_of_the_sound = -0.01F;
/// Metres. What goes further has met the sky.
inline constexpr float longest_ray = 3000;

/// The one way to the game's geometry. It converts from a level's frame, skips the listener's and the sound's bodies
/// and porous things, and keeps the hard cap. Once the allowance is spent every ray reads as blocked, so nothing can
/// get louder by it.
class RayCaster {
 public:
  static constexpr int unlimited = std::numeric_limits<int>::max();

  /// The porous things, such as leaves, that rays have passed.
  struct Thicket {
    int layers = 0;
    Material material = Material::standard;
  };

  RayCaster(const Geometry* geometry, const Surfaces& surfaces, const Space& space)
      : geometry_(geometry), surfaces_(surfaces), space_(space), converts_(space != Space{}) {}

  const Geometry* geometry() const { return geometry_; }
  const Surfaces& surfaces() const { return surfaces_; }
  const Space& space() const { return space_; }
  const Frame& frame() const { return frame_; }
  void set_frame(const Frame& frame) {
    frame_ = frame;
    converts_ = space_ != Space{} || !frame.is_identity();
  }
  Vec3 to_game(Vec3 point) const { return space_.to_game(frame_.to_world(point)); }
  Vec3 direction_to_game(Vec3 direction) const {
    return space_.direction_to_game(frame_.direction_to_world(direction));
  }
  void set_listener_body(BodyId body) { listener_body_ = body; }
  BodyId swap_source_body(BodyId body) { return std::exchange(source_body_, body); }

  void allow(int rays) {
    left_ = rays;
    refused_ = false;
  }
  /// Takes other work out of the allowance, at the price of so many rays.
  void charge(int rays) { left_ = std::max(left_ - rays, 0); }
  int left() const { return left_; }
  /// True once a ray has been refused. A block seen since then proves nothing.
  bool refused() const { return refused_; }
  /// How many have been cast since the last call.
  std::uint64_t count() const { return count_; }
  std::uint64_t take_count() { return std::exchange(count_, 0); }
  Thicket take_thicket() { return std::exchange(thicket_, {}); }

  RayHit cast(Vec3 origin, Vec3 direction, float length);
  /// Also meets a sheet from behind, while the level is known to have sheets that can be met from one side only.
  RayHit cast_at_either_side(Vec3 origin, Vec3 direction, float length);
  /// The first thing or plugged crack between two points, looking `margin` past the second.
  RayHit between(Vec3 from, Vec3 to, float margin = past_the_point);
  /// One ray, or two while the level is known to have such sheets.
  bool sees(Vec3 from, Vec3 to, float margin = past_the_point) {
    return !between(from, to, margin) && sees_back_if_needed(from, to, margin);
  }
  bool sees_both_ways(Vec3 from, Vec3 to, float margin = past_the_point) {
    return !between(from, to, margin) && sees_back(from, to, margin);
  }
  /// For who owns a surface, since the inside of a crack needs an owner too.
  bool sees_past_plugs(Vec3 from, Vec3 to, float margin);
  /// The other half of `sees_both_ways()`, for a line that is clear going forward.
  bool sees_back(Vec3 from, Vec3 to, float margin = past_the_point);
  bool sees_back_if_needed(Vec3 from, Vec3 to, float margin = past_the_point) {
    return two_way_updates_ == 0 || sees_back(from, to, margin);
  }
  /// A ray has met this place from the side that `normal` faces, and none from the other. It casts a few to make sure.
  void suspect_one_sided_sheet(Vec3 point, Vec3 normal);
  bool expects_one_sided_sheets() const { return two_way_updates_ > 0; }
  /// From now on a crack that runs this way through the point blocks `between()`, so that ways go round instead.
  void plug_crack(Vec3 point, Vec3 along);
  void unplug_cracks(const Box& box);
  void next_update() { two_way_updates_ -= two_way_updates_ > 0 ? 1 : 0; }

 private:
  struct Plug {
    Vec3 middle{}, along{};
  };

  RayHit ask_geometry(const Ray& ray);
  bool is_skipped(BodyId body) const { return body != 0 && (body == source_body_ || body == listener_body_); }
  /// Carries a ray on from its hit, through the skipped bodies and whatever is porous.
  void go_past(const Ray& ray, RayHit& hit);

  const Geometry* geometry_;
  const Surfaces& surfaces_;
  Space space_;
  Frame frame_;
  bool converts_;
  BodyId listener_body_ = 0, source_body_ = 0;
  int left_ = unlimited;
  bool refused_ = false;
  int two_way_updates_ = 0;
  std::uint64_t count_ = 0;
  Thicket thicket_;
  FixedList<Plug, 8> plugs_;
};

/// Makes rays skip a sound's body while it is being worked on.
class SkippedBody {
 public:
  SkippedBody(RayCaster& rays, BodyId body) : rays_(rays), before_(rays.swap_source_body(body)) {}
  ~SkippedBody() { rays_.swap_source_body(before_); }
  SkippedBody(const SkippedBody&) = delete;
  SkippedBody& operator=(const SkippedBody&) = delete;

 private:
  RayCaster& rays_;
  BodyId before_;
};

}  // namespace knell::acoustics
