#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "acoustics/arrival.hpp"
#include "knell/acoustics.hpp"
#include "knell/material.hpp"
#include "knell/space.hpp"

namespace knell {

/// The engine's side of acoustics, in knell's own space. It allocates when it is made, when it is given geometry or
/// materials, and when a listener joins or comes to ride something that the others do not.
class AcousticModel {
 public:
  /// `space` is the game's, which the geometry and the public face use.
  AcousticModel(std::size_t source_capacity, std::uint64_t seed, const Space& space, const MaterialTable& materials);
  ~AcousticModel();
  AcousticModel(const AcousticModel&) = delete;
  AcousticModel& operator=(const AcousticModel&) = delete;

  Acoustics& face() { return face_; }
  /// Copies what it needs. Call it after each change to the table.
  void set_materials(const MaterialTable& materials);
  /// Null is an open field.
  void set_geometry(std::shared_ptr<const Geometry> geometry);
  const Geometry* geometry() const;

  /// There is no geometry and no wall query, so only muffling that is set by hand changes a sound.
  bool is_open_field() const;
  /// While rendering offline, it settles at once whatever the settings say.
  void set_unhurried(bool on);

  /// Writes one arrival for each source, in the same order. Every number must be finite.
  /// For one listener or more, up to `max_acoustic_listeners`. A listener keeps its place in the list.
  void update(float seconds, std::span<const AcousticListener> listeners, std::span<const AcousticSource> sources,
              std::span<Arrival> arrivals);
  const RoomMix& room_mix() const;
  /// From 0 under open sky to 1, as of the last update.
  float indoors(std::size_t listener) const;
  /// That listener's room, in the game's space.
  Room room(std::size_t listener) const;
  /// A rough first arrival at `source.listener`, for the cues of those whom a sound is not mixed for. It casts a few
  /// rays and changes nothing.
  Arrival estimate(const AcousticSource& source) const;
  /// The game has added `offset` to every position, those of its geometry too.
  void shift_origin(Vec3 offset);
  /// Whether what stood round the first listener in the last update now stands about so much further on.
  bool level_has_moved_by(Vec3 offset) const;

  /// In the game's space, for `Engine::propagation()`. If the source was in the last update, its path is the one being
  /// heard; otherwise it is looked for now.
  Propagation propagation(const AcousticSource& source);

 private:
  friend class Acoustics;
  struct Parts;
  std::unique_ptr<Parts> parts_;
  Acoustics face_{*this};
};

}  // namespace knell
