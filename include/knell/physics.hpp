#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "knell/contact.hpp"
#include "knell/voice.hpp"

namespace knell {

class Engine;

struct PhysicsSettings {
  int impacts_per_update = 8;  ///< 0 to 64. The strongest at a listener go first.
  float pair_gap = 0.08F;      ///< Seconds between two impacts of the same two bodies.
  int rubbing_contacts = 6;    ///< 0 to 32: how many may roll or slide at once.
  /// In place of the sounds' own 1 m and 100 m, for all that starts from now on but footsteps.
  std::optional<float> min_distance{}, max_distance{};
  float cache_megabytes = 16;  ///< 0 to 1,000: the most that bodies' modes take. It changes no sound.
};

/// Turns contacts, breaks and footsteps into sound; `Engine::physics()` has one. What is reported sounds at the next
/// `Engine::update()`, the same in whatever order it came. A report with a number that is not finite is ignored, with
/// one warning.
class Physics {
 public:
  Physics(Engine& engine, std::uint64_t seed);
  ~Physics();
  Physics(const Physics&) = delete;
  Physics& operator=(const Physics&) = delete;

  // Any thread

  void report(const Contact& contact);
  /// False if stronger contacts have already crowded this one out, whatever its bodies are. It reads only the point,
  /// the normal and the velocities, so an adapter may ask before it works out the rest.
  bool wants(const Contact& contact) const;
  void report(const Break& broken);
  void impact(const Impact& impact);
  /// True for any listener's `Listener::body` as of the last update, which a ray cast should skip.
  bool is_listener(BodyId body) const;

  // Game thread

  Voice footstep(const Footstep& step);
  /// Loads the material's recordings and gets memory for its sounds now, rather than on first use.
  void preload(Material material);
  /// A value outside its range is clamped.
  void set_settings(const PhysicsSettings& settings);
  const PhysicsSettings& settings() const;

  // The engine calls these

  void update(double seconds);
  void shift_origin(Vec3 offset);
  /// Drops the modes worked out for a material that has changed.
  void forget(Material material);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace knell
