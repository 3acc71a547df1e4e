#pragma once

#include <memory>
#include <vector>

#include "knell/geometry.hpp"
#include "knell/material_id.hpp"

class btCollisionObject;
class btDiscreteDynamicsWorld;

namespace knell {

class Engine;

struct BulletSettings {
  bool geometry = true;  ///< Whether the world also becomes the engine's geometry.
  int ray_layers = -1;   ///< The collision filter groups that block sound.
};

/// Makes a Bullet world heard: `knell::BulletAudio audio{engine, world};`. It reads rigid and deformable contacts from
/// an action of its own, so the world's tick and contact callbacks stay the game's. Link `knell::bullet`.
///
/// The engine and the world must outlive it. As with any Bullet query, the world must not be stepping or changing while
/// the engine casts rays, nor materials be set.
class BulletAudio {
 public:
  BulletAudio(Engine& engine, btDiscreteDynamicsWorld& world, BulletSettings settings = {});
  ~BulletAudio();
  BulletAudio(const BulletAudio&) = delete;
  BulletAudio& operator=(const BulletAudio&) = delete;

  /// Without one, a body's material is guessed from its density, friction and bounce; what cannot move is stone.
  void set_material(const btCollisionObject& body, Material material);
  /// One for each triangle of a mesh (of that part of it, if it has several), or for each child of a compound.
  void set_materials(const btCollisionObject& body, std::vector<Material> materials, int mesh_part = 0);
  /// Call before deleting a body that was given a material.
  void forget(const btCollisionObject& body);

  /// Plays the body breaking, with its own material, size and place. Bullet breaks nothing itself, so call this when
  /// the game does, before the body leaves the world.
  void report_break(const btCollisionObject& body, int pieces = 8);

  /// For `Listener::body` and `PlayOptions::body`. It holds while the body stays in the world, and is 0 outside it.
  static BodyId id_of(const btCollisionObject& body);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace knell
