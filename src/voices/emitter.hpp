#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "knell/falloff.hpp"
#include "knell/geometry.hpp"
#include "voices/extent.hpp"
#include "voices/motion.hpp"

namespace knell {

/// A cone in the form that is quick to apply.
struct ConeShape {
  Vec3 axis{};
  float inner_radians = 0, outer_radians = 0;  ///< From the axis.
  float outer_gain = 1;
};

/// Where a voice is and how it radiates, in knell's own space. What every update reads comes first.
struct Emitter {
  Vec3 position{};
  DistanceCurve curve{};
  bool rides = false;
  bool doppler = true;
  bool travels = false;
  std::uint8_t listener = 0;         ///< Whom it is mixed for.
  std::uint8_t next_listener = 0;    ///< From the next update.
  float passing = 0;                 ///< From 1 to 0 while it passes over from another listener.
  std::optional<Vec3> placed_at{};   ///< Its position at its last update.
  std::shared_ptr<Extent> extent{};  ///< Null for a point.
  std::optional<float> transmission{};
  float radius = 0;
  float reverb_send = 1;
  float occlusion = 1;
  BodyId body = 0;
  std::optional<Vec3> velocity{};
  std::optional<ConeShape> cone{};
  Motion motion{};
  std::uint64_t moved_in_update = 0;  ///< When its motion was last followed.
  /// How it was heard when it was passed on.
  struct {
    Vec3 mean_direction{};
    float screen_side = 0, doppler = 1;
  } passed{};
};

}  // namespace knell
