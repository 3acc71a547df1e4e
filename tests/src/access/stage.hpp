#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <string>
#include <vector>

#include "knell/access.hpp"
#include "knell/engine.hpp"
#include "knell/mesh.hpp"
#include "support/measure.hpp"

namespace knell::test {

inline Vec3 on_bearing(float degrees, float metres = 1) {
  const float radians = degrees * std::numbers::pi_v<float> / 180;
  return Vec3{std::sin(radians), 0, -std::cos(radians)} * metres;
}

inline Sound hiss(double seconds, SoundSettings settings = {}) {
  return Sound::from_samples({.interleaved = white_noise(seconds)}, std::move(settings));
}

/// A closed room round the origin with its floor at -1.7, and a doorway a metre wide in its wall at -Z.
inline MeshShape room_with_door(Vec3 half, float door_x, Material material = Material::stone) {
  const float floor = -1.7F, top = 2 * half.y - 1.7F, wall = 0.3F;
  return {.boxes = {{{-60, floor - wall, -60}, {60, floor, 60}, material},
                    {{-half.x - wall, top, -half.z - wall}, {half.x + wall, top + wall, half.z + wall}, material},
                    {{-half.x - wall, floor, -half.z - wall}, {-half.x, top, half.z + wall}, material},
                    {{half.x, floor, -half.z - wall}, {half.x + wall, top, half.z + wall}, material},
                    {{-half.x, floor, half.z}, {half.x, top, half.z + wall}, material},
                    {{-half.x, floor, -half.z - wall}, {door_x - 0.5F, top, -half.z}, material},
                    {{door_x + 0.5F, floor, -half.z - wall}, {half.x, top, -half.z}, material},
                    {{door_x - 0.5F, 0.4F, -half.z - wall}, {door_x + 0.5F, top, -half.z}, material}}};
}

/// An engine and its access, run as a game runs them.
struct Stage {
  explicit Stage(EngineSettings settings = {}) : engine(std::move(settings)) {}

  void build(MeshShape shape) {
    auto geometry = std::make_shared<MeshGeometry>();
    geometry->add(*MeshPiece::build(std::move(shape)));
    engine.set_geometry(geometry);
  }

  /// Returns the stereo mix.
  Signal run(double seconds) {
    Signal mix;
    for (long frame = 0; frame < std::lround(seconds * 60); ++frame) {
      engine.update(1.0 / 60);
      access.update(1.0 / 60);
      mix.resize(mix.size() + 1600);
      engine.render(std::span(mix).last(1600), 2);
    }
    return mix;
  }

  template <class Change>
  void change(Change edit) {
    AccessSettings settings = access.settings();
    edit(settings);
    static_cast<void>(access.set_settings(settings));
  }

  std::vector<std::string> lines() const { return {access.captions().begin(), access.captions().end()}; }
  bool shows(const std::string& line) const { return std::ranges::count(access.captions(), line) > 0; }

  Engine engine;
  Access access{engine};
};

}  // namespace knell::test
