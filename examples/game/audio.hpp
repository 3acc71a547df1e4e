#pragma once

#include <knell/access.hpp>
#include <knell/bullet.hpp>
#include <knell/device.hpp>

/// All of the game's sound, and what shows it to a player who cannot hear. There are no audio files.
class Audio {
 public:
  /// The world must outlive it.
  explicit Audio(btDiscreteDynamicsWorld& world);

  void add_crate(const btCollisionObject& crate);
  void remove_crate(const btCollisionObject& crate);
  void celebrate();
  /// Once a frame, after the physics.
  void update(double seconds);
  const knell::Acoustics& acoustics() { return engine_.acoustics(); }
  /// The captions, and a mark for each sound.
  knell::DrawList overlay(float width, float height) const { return access_.draw(width, height); }

 private:
  // The engine comes first, so that it outlives the rest.
  knell::Engine engine_;
  knell::Device speakers_{engine_};
  knell::Access access_{engine_};
  knell::BulletAudio physics_;
  knell::Sound blip_, fanfare_;
};
