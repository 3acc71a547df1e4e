#pragma once

#include <array>
#include <span>

#include "engine/physics_riders.hpp"
#include "knell/engine.hpp"
#include "knell/physics.hpp"
#include "physics/rubs.hpp"
#include "physics/strikes.hpp"
#include "sound/struck/bank.hpp"

namespace knell {

/// Plays what the physics layer has chosen, each on a synth of its own.
class PhysicsVoices {
 public:
  PhysicsVoices(Engine& engine, const PhysicsSettings& settings, std::uint64_t seed);

  void update(std::span<const physics::Strike> strikes, std::span<const physics::Rub, physics::RubTracker::slots> rubs,
              float seconds);
  Voice play(const Footstep& step, Material ground);
  void preload(Material material);
  void forget(Material material) { resonances_.forget(material); }
  void limit_cache();
  void shift_origin(Vec3 offset) { riders_.shift_origin(offset); }

 private:
  /// One body's share of a lasting contact.
  struct Rubbed {
    Voice voice{};
    struck::Synth* synth = nullptr;
    BodyId body = 0;
    Material material = Material::standard;
    CueKind kind = CueKind::roll;
  };

  /// One of the two bodies of a contact, and what it meets.
  struct Side {
    const ContactBody& body;
    struck::Resonator resonator;
    struck::Meeting meeting;
  };

  /// The sound of what `make_score` makes of a body.
  template <class MakeScore>
  const struck::SynthPool::Entry& ready(const ContactBody& body, const struck::Resonator& resonator,
                                        MakeScore make_score);
  struck::Resonator resonator_of(const ContactBody& body) const;
  std::array<Side, 2> sides_of(const physics::Touch& touch, float speed) const;
  PlayOptions options_for(const physics::Touch& touch, const ContactBody& body, CueKind kind) const;
  void play(const physics::Strike& strike);
  void play_side(const physics::Strike& strike, Side& side, const Riders::Seat& seat);
  void scatter_recording(const Sound& recording, PlayOptions options, int pieces, const Riders::Seat& seat);
  /// Starts, steers and stops a pair of voices for each slot.
  void follow(std::span<const physics::Rub, physics::RubTracker::slots> rubs, float seconds);
  void steer(Rubbed& rubbed, const physics::Rub& rub, Side& side, float seconds);
  void stop(Rubbed& rubbed);
  std::uint64_t frame_after(float seconds) const;

  Engine& engine_;
  const PhysicsSettings& settings_;
  Random random_;
  std::uint64_t gait_seed_;
  struck::ResonanceCache resonances_;
  struck::SynthPool synths_;
  Riders riders_;
  std::array<std::array<Rubbed, 2>, physics::RubTracker::slots> rubbed_{};
};

}  // namespace knell
