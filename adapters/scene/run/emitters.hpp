#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "knell/engine.hpp"
#include "knell/scene_runner.hpp"
#include "motion.hpp"

namespace knell::scene_run {

/// Starts, moves and stops the voices of a scene's emitters.
class Emitters {
 public:
  Emitters(Engine& engine, const Scene& scene);
  ~Emitters();
  Emitters(const Emitters&) = delete;
  Emitters& operator=(const Emitters&) = delete;

  /// Takes an action a little ahead of its time. `frame` is its start on the engine's clock.
  void add(const TimedAction& timed, std::uint64_t frame);
  void update(double time);

  EmitterState state(std::size_t emitter, double time) const;
  std::optional<double> start_time(Voice voice) const;

 private:
  struct Started {
    Voice voice{};
    double time = 0;
    bool stopping = false;
  };
  struct Stop {
    Voice voice;
    double time;
    float fade;
  };
  struct Movement {
    Vec3 position, velocity;
  };
  struct Own {
    Motion motion;
    std::vector<Started> voices{};  ///< Some may have ended.
    Voice latest{};
  };

  void play(std::size_t emitter, double time, std::uint64_t frame);
  void stop(Started& started, double time, float fade);
  void follow(std::size_t emitter, double time);
  void forget_ended(std::size_t emitter);
  bool moves(std::size_t emitter) const;
  Movement movement(std::size_t emitter, double time) const;

  Engine& engine_;
  const Scene& scene_;
  std::vector<Own> own_;
  std::set<std::size_t> moving_;  ///< Emitters that may have a voice to move.
  std::vector<Stop> stops_;       ///< Not yet due.
  std::vector<Started> by_voice_index_;
};

}  // namespace knell::scene_run
