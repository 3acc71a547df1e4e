#pragma once

#include "acoustics/acoustic_model.hpp"
#include "knell/random.hpp"
#include "voices/listeners.hpp"

namespace knell {

/// Keeps outdoor volumes, such as rain, out of the buildings that stand in them. For each listener whose nearest point
/// is under a roof, it climbs at random towards the open spot that is heard best, which is just outside a door.
class ShelterFinder {
 public:
  /// For an emitter that fills a box.
  void update(Emitter& emitter, const Listeners& listeners, const AcousticModel& acoustics, float seconds);

 private:
  bool is_under_sky(Vec3 point, BodyId body, const Geometry& geometry) const;
  bool is_outdoors(const Emitter& emitter, const Geometry& geometry) const;
  void search(Emitter& emitter, std::uint8_t listener, const AcousticListener& ears, const AcousticModel& acoustics);

  Space space_;  // The game's, which its geometry is in.
  Random random_{1};
};

}  // namespace knell
