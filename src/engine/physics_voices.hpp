#pragma once

#include <array>
#include <span>

#include "knell/engine.hpp"
#include "physics/rubs.hpp"
#include "physics/strikes.hpp"
#include "sound/struck/bank.hpp"

namespace knell {

/// Plays what the physics layer has chosen, with sounds from the cache.
class PhysicsVoices {
 public:
  PhysicsVoices(Engine& engine, const PhysicsSettings& settings, std::uint64_t seed)
      : engine_(engine), settings_(settings), random_(seed), bank_(random_.next()) {}

  void play(std::span<const physics::Strike> strikes);
  Voice play(const Footstep& step, Material ground);
  /// Starts, steers and stops a pair of looping voices for each slot.
  void follow(std::span<const physics::Rub, physics::RubTracker::slots> rubs, float seconds);
  void preload(Material material);
  void forget(Material material) { bank_.forget(material); }

 private:
  /// One material's share of a lasting contact.
  struct Loop {
    Voice voice{};
    Material material = Material::standard;
    CueKind kind = CueKind::roll;
  };

  void steer(Loop& loop, const physics::Rub& rub, const ContactBody& body, const ContactBody& other, float seconds);
  void stop(Loop& loop);

  Engine& engine_;
  const PhysicsSettings& settings_;
  Random random_;
  struck::Bank bank_;
  std::array<std::array<Loop, 2>, physics::RubTracker::slots> loops_{};
};

}  // namespace knell
