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

/// The engine's side of acoustics, in knell's own space. It allocates when it is made and given geometry or materials.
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

  /// Nothing can muffle a sound, and none is still gliding from when something could. Only sounds whose transmission is
  /// set by hand need then be passed to `update()`.
  bool is_open_field() const;

  /// Writes one arrival for each source, in the same order. Every number must be finite.
  void update(float seconds, const AcousticListener& listener, std::span<const AcousticSource> sources,
              std::span<Arrival> arrivals);
  const RoomMix& room_mix() const;

  /// In the game's space, for `Engine::propagation()`. If the source was in the last update, its walls and path are
  /// those being heard; otherwise they are looked for now.
  Propagation propagation(const AcousticSource& source);
  /// The same path alone, which casts no ray. None, too, if the source was not in the last update.
  std::optional<Path> path_of(std::uint32_t index) const;

 private:
  friend class Acoustics;
  struct Parts;
  std::unique_ptr<Parts> parts_;
  Acoustics face_{*this};
};

}  // namespace knell
