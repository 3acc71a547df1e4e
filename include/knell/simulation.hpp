#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "knell/material_id.hpp"
#include "knell/math.hpp"
#include "knell/mesh.hpp"
#include "knell/result.hpp"

namespace knell {

class Engine;

/// A rotation as x, y, z, w.
using Quaternion = std::array<float, 4>;

struct BodyDesc {
  Vec3 box{0.5F, 0.5F, 0.5F};     ///< The full size.
  std::optional<float> sphere{};  ///< A radius, in place of the box.
  Material material = Material::standard;
  Vec3 position{};  ///< Of the centre.
  Vec3 velocity{};
  Vec3 spin{};                    ///< Radians a second about each axis.
  std::optional<float> mass{};    ///< Kilograms. Default: a solid's, unless `solid` is false.
  bool soft = false;              ///< A finite-element body that squashes.
  std::optional<float> breaks{};  ///< A hit faster than this, in metres a second, shatters it.
  /// Default: hollow if `mass` is too light for a solid or, with no mass, if it is bulky and such things usually are.
  std::optional<bool> solid{};
};

struct BodyPose {
  Vec3 position{};
  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< The body's own X, Y and Z.
  Vec3 size{};                                                  ///< Along those axes. A soft body's changes.
  bool broken = false;                                          ///< Or removed: it is not in the world.
};

/// A small Bullet world whose contacts sound in an engine: what runs a scene's bodies. It needs no Bullet header, and
/// leaves the engine's geometry alone. Metres, Y up, gravity 9.81. Part of `knell::bullet`.
class Simulation {
 public:
  static constexpr std::size_t max_bodies = 10000, max_soft_bodies = 32;

  /// The engine must outlive it.
  explicit Simulation(Engine& engine);
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  // Obstacles, which bodies cannot move. Each is numbered from 0 in the order added.

  std::size_t add_box(Vec3 min, Vec3 max, Material material);
  /// Copies the triangles, such as those from `load_mesh()`.
  Result<std::size_t> add_mesh(std::span<const MeshTriangle> triangles);
  /// Over the next `step()`, takes each point to `rotation` of where it was added, plus `offset`, pushing what is in
  /// its way. A move faster than 20 m/s is a jump, and pushes nothing.
  void move_obstacle(std::size_t obstacle, Vec3 offset, Quaternion rotation = {0, 0, 0, 1});

  // Bodies, numbered from 0 in the order added. Calls ignore a number that nothing has.

  Result<std::size_t> add_body(const BodyDesc& body);
  BodyPose pose(std::size_t body) const;
  /// Puts a body somewhere else, at rest.
  void place_body(std::size_t body, Vec3 position);
  /// Gives a body this rotation from how it was added, at rest.
  void turn_body(std::size_t body, Quaternion rotation);
  /// Takes a body out of the world; it keeps its number.
  void remove_body(std::size_t body);
  /// Starts a body again as it was added, even if it has been removed or broken.
  void reset_body(std::size_t body);

  /// Call before `Engine::update()`.
  void step(double seconds);
  /// True when every body has stopped, is broken or has fallen below all the obstacles, so that no more will be heard.
  bool at_rest() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace knell
