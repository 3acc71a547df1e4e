#pragma once

#include <array>
#include <span>
#include <vector>

#include "knell/engine.hpp"
#include "knell/physics.hpp"
#include "physics/rubs.hpp"
#include "physics/strikes.hpp"
#include "sound/struck/bank.hpp"

namespace knell {

/// Plays what the physics layer has chosen, with sounds from the cache.
class PhysicsVoices {
 public:
  PhysicsVoices(Engine& engine, const PhysicsSettings& settings, std::uint64_t seed)
      : engine_(engine), settings_(settings), random_(seed), bank_(random_.next()) {}

  void update(std::span<const physics::Strike> strikes, std::span<const physics::Rub, physics::RubTracker::slots> rubs,
              float seconds);
  Voice play(const Footstep& step, Material ground);
  void preload(Material material);
  void forget(Material material) { bank_.forget(material); }

 private:
  /// One material's share of a lasting contact.
  struct Loop {
    Voice voice{};
    Material material = Material::standard;
    CueKind kind = CueKind::roll;
  };

  /// False if its sound cannot be made in this update.
  bool play(const physics::Strike& strike);
  void play(std::span<const physics::Strike> strikes, float seconds);
  /// Starts, steers and stops a pair of looping voices for each slot.
  void follow(std::span<const physics::Rub, physics::RubTracker::slots> rubs, float seconds);
  void steer(Loop& loop, const physics::Rub& rub, const ContactBody& body, const ContactBody& other, float seconds);
  void stop(Loop& loop);

  Engine& engine_;
  const PhysicsSettings& settings_;
  Random random_;
  struck::Bank bank_;
  std::vector<physics::Strike> waiting_;  ///< For their sounds to be made. A delay below 0 is how late one is.
  std::array<std::array<Loop, 2>, physics::RubTracker::slots> loops_{};
};

}  // namespace knell
