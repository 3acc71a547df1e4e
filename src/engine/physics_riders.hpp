#pragma once

#include <vector>

#include "knell/engine.hpp"

namespace knell {

/// Moves sounds with what they happened on. All is in the game's space.
class Riders {
 public:
  /// A place on something that may move.
  struct Seat {
    Vec3 position{};
    Vec3 velocity{};  ///< As reported. It stands in for a part that the geometry does not know.
    PartId part = 0;
    Vec3 offset{};  ///< From the part's origin, along the part's own axes if it `turns`.
    bool turns = true;
  };

  explicit Riders(Engine& engine) : engine_(engine) { riders_.reserve(256); }

  /// On the first thing that a short ray meets, going `towards` it. A loose thing may tumble, which would swing the
  /// sound into the floor, so it carries a sound without turning it.
  Seat seat_at(Vec3 position, Vec3 towards, BodyId skipped, Vec3 velocity, bool is_loose) const;
  void add(Voice voice, const Seat& seat);
  void update(float seconds);
  void shift_origin(Vec3 offset) {
    for (Rider& rider : riders_) rider.seat.position += offset;
  }

 private:
  struct Rider {
    Voice voice{};
    Seat seat{};
    float age = 0;
  };

  Engine& engine_;
  std::vector<Rider> riders_;
};

}  // namespace knell
