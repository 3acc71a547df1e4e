#pragma once

#include <knell/acoustics.hpp>
#include <optional>

/// Stands behind the wall, and comes round through the door to look at any noise that is loud enough. He has no map:
/// he walks towards where the noise seems to come from.
class Guard {
 public:
  explicit Guard(const knell::Acoustics& acoustics) : acoustics_(acoustics) {}

  void hear(const knell::Noise& noise);
  void advance(float seconds);
  knell::Vec3 ears() const { return ears_; }

 private:
  static constexpr knell::Vec3 post{-1, 1.6F, -4};

  knell::NoiseHeard listen_to(const knell::Noise& noise) const;

  const knell::Acoustics& acoustics_;
  knell::Vec3 ears_ = post;
  std::optional<knell::Vec3> goal_;
  float looking_for_ = 0;  // Seconds.
};
