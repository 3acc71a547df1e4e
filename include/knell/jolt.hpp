#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "knell/geometry.hpp"
#include "knell/material_id.hpp"

namespace JPH {
class Body;
class BodyID;
class PhysicsMaterial;
class PhysicsSystem;
class Shape;
}  // namespace JPH

namespace knell {

class Engine;

struct JoltSettings {
  bool geometry = true;  ///< Whether the system also becomes the engine's geometry.
  /// Whether an object layer blocks sound. Default: all do.
  std::function<bool(std::uint32_t layer)> ray_layers{};
};

/// Makes a Jolt world heard: `knell::JoltAudio audio{engine, system};`. It becomes the system's two contact listeners
/// and hands every call on to those that were there, so set the game's own first. Link `knell::jolt`.
///
/// The engine and the system must outlive it. Set materials between steps, and not while the engine casts rays.
class JoltAudio {
 public:
  JoltAudio(Engine& engine, JPH::PhysicsSystem& system, JoltSettings settings = {});
  ~JoltAudio();
  JoltAudio(const JoltAudio&) = delete;
  JoltAudio& operator=(const JoltAudio&) = delete;

  // The first of these three that a surface has counts. With none, the material is guessed from the body's density,
  // friction and bounce; what cannot move is stone.

  /// Whatever uses this Jolt material, such as some of a mesh's triangles. It is kept alive.
  void set_material(const JPH::PhysicsMaterial& surface, Material material);
  void set_material(const JPH::BodyID& body, Material material);
  /// Every body with this shape, whole or inside another; the innermost counts. It is kept alive.
  void set_material(const JPH::Shape& shape, Material material);

  /// Plays the body breaking, with its own material, size and place. Jolt breaks nothing itself, so call this when the
  /// game does: from its contact listener, or with the body locked.
  void report_break(const JPH::Body& body, int pieces = 8);

  /// For `Listener::body` and `PlayOptions::body`.
  static BodyId id_of(const JPH::BodyID& body);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace knell
