#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <optional>

#include "acoustics/arrival.hpp"
#include "knell/listener.hpp"
#include "knell/space.hpp"
#include "knell/voice.hpp"
#include "voices/emitter.hpp"

namespace knell {

/// How a spatial sound stands to the listener.
struct Bearing {
  Vec3 direction{0, 0, -1};  ///< In the listener's frame.
  float spread = 0;
  float distance_gain = 1;
  float cone_gain = 1;
  std::optional<float> screen_side{};  ///< In 2D, its pan from -1 to 1.
};

/// One listener, in 3D or 2D, and all that depends on where it is. Takes the game's space and works in knell's own.
class Viewpoint {
 public:
  /// `index` is its place among the listeners.
  Viewpoint(const Space& space, std::uint8_t index) : space_(space), index_(index) { set(Listener{}); }

  void start_as(const Viewpoint& other);

  /// Every number must be finite.
  void set(const Listener& listener);
  void set(const View2D& view) { view_ = view; }
  const Space& space() const { return space_; }
  const Listener& listener() const { return listener_; }
  /// Where distances, walls and rooms count from.
  AcousticListener ears() const { return {centre_, listener_.body}; }
  void advance(float seconds) { motion_.update(centre_, velocity_, seconds); }
  Motion& motion() { return motion_; }
  void shift_origin(Vec3 offset);

  /// A direction in the world, as the listener faces.
  Vec3 turn(Vec3 world) const { return {dot(world, right_), dot(world, up_), dot(world, back_)}; }
  /// Of a line or a volume, the point that its level goes by.
  Vec3 world_position(const Emitter& emitter) const {
    if (emitter.rides)
      return camera_ + right_ * emitter.position.x + up_ * emitter.position.y + back_ * emitter.position.z;
    return emitter.extent ? point_of_extent(emitter) : emitter.position;
  }
  /// Whether walls and rooms apply to it.
  bool is_in_level(const Emitter& emitter) const { return !emitter.rides && !view_; }

  /// The arrival of a sound with nothing in its way.
  Arrival direct(const Emitter& emitter) const { return {world_position(emitter), distance_to(emitter)}; }
  float distance_to(const Emitter& emitter) const;
  float distance_gain(const Emitter& emitter, float metres) const {
    return view_ && !emitter.rides ? screen_gain(emitter) : emitter.curve.gain(metres);
  }
  Bearing bearing(const Emitter& emitter, const Arrival& arrival) const {
    return view_ && !emitter.rides ? screen_bearing(emitter) : bearing_in_space(emitter, arrival);
  }
  /// Follows the emitter's motion over an update.
  void follow(Emitter& emitter, float seconds) const;
  /// The factor on its pitch.
  float doppler(const Emitter& emitter) const;
  /// For the acoustic model, as if it were mixed for this listener.
  AcousticSource source_of(const Emitter& emitter) const;

 private:
  Vec3 point_of_extent(const Emitter& emitter) const;
  Bearing bearing_in_space(const Emitter& emitter, const Arrival& arrival) const;
  void widen(const Emitter& emitter, const Arrival& arrival, Bearing& bearing) const;
  Vec3 on_screen(const Emitter& emitter) const;
  float screen_gain(const Emitter& emitter) const;
  Bearing screen_bearing(const Emitter& emitter) const;

  Space space_;
  std::uint8_t index_;
  Listener listener_;
  std::optional<View2D> view_;
  Vec3 camera_, centre_, right_{1, 0, 0}, up_{0, 1, 0}, back_{0, 0, 1};
  std::optional<Vec3> velocity_;
  Motion motion_;
};

/// From the game's space, held near enough that no squared distance overflows.
HWY_INLINE Vec3 point_in_engine(const Space& space, Vec3 point) {
  const auto held = [](float value) {
    return value < -1e9F ? -1e9F : (value > 1e9F ? 1e9F : value);
  };  // std::clamp would go through memory.
  const Vec3 own = space.to_engine(point);
  return {held(own.x), held(own.y), held(own.z)};
}

ConeShape shape_of(const Cone& cone, const Space& space);

}  // namespace knell
