#pragma once

#include <optional>
#include <vector>

#include "knell/engine.hpp"
#include "knell/scene.hpp"
#include "motion.hpp"

namespace knell::scene_run {

/// Takes a scene's walkers along their routes, a footstep to each stride.
class Walkers {
 public:
  Walkers(Engine& engine, const Scene& scene);

  /// Takes an action a little ahead of its time.
  void add(const TimedAction& timed);
  void update(double time);
  bool any_walking() const;
  std::optional<Vec3> position(std::size_t walker, double time) const;

 private:
  struct Walk {
    std::vector<double> reached;    ///< Metres walked at each point, and at the first again if it loops.
    Motion shift;                   ///< Of the route's first point.
    std::optional<double> start{};  ///< None while it is not walking.
    double steps = 0;
  };

  Vec3 along_route(std::size_t walker, double metres, double time) const;
  void step(std::size_t walker, double time);

  Engine& engine_;
  const Scene& scene_;
  std::vector<Walk> walks_;
  std::vector<TimedAction> starts_and_stops_;  ///< Not yet due.
};

}  // namespace knell::scene_run
