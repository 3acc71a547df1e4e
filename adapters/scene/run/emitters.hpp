#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "knell/engine.hpp"
#include "knell/scene_runner.hpp"
#include "motion.hpp"

namespace knell::scene_run {

/// Starts, moves, controls and stops the voices of a scene's emitters.
class Emitters {
 public:
  Emitters(Engine& engine, const Scene& scene);
  ~Emitters();
  Emitters(const Emitters&) = delete;
  Emitters& operator=(const Emitters&) = delete;

  /// Takes an action a little ahead of its time. `frame` is its start on the engine's clock.
  void add(const TimedAction& timed, std::uint64_t frame);
  void update(double time);

  /// One sentence on what takes most from it.
  std::string why(std::size_t emitter) const;
  EmitterState state(std::size_t emitter, double time) const;
  std::optional<double> start_time(Voice voice) const;

 private:
  struct Started {
    Voice voice{};
    double time = 0;
  };
  struct Pending {
    TimedAction timed;
    std::uint64_t frame;
  };
  struct Ramp {
    Parameter parameter;
    float from, to;
    double start = 0, end = 0;

    float at(double time) const {
      return time >= end ? to : std::lerp(from, to, static_cast<float>((time - start) / (end - start)));
    }
  };
  struct Pause {
    Category category;
    double since;
  };
  struct Movement {
    Vec3 position, velocity;
  };
  struct Own {
    Motion motion;
    std::vector<Started> voices{};  ///< Some may have ended.
    Voice latest{};
    std::vector<Ramp> ramps{};  ///< One for each of its own parameters.
    bool paused = false;
    std::string refusal{};  ///< Why its last play gave no voice.
  };

  void perform(const TimedAction& timed, std::uint64_t frame);
  void play(std::size_t emitter, double time, const When& when);
  void set(const TimedAction& timed, const When& when);
  void pause_or_resume(const TimedAction& timed);
  /// When the pause began, if its category is paused.
  std::optional<double> paused_since(std::size_t emitter) const;
  void follow(std::size_t emitter, double time);
  void forget_ended(std::size_t emitter);
  bool moves(std::size_t emitter) const;
  Movement movement(std::size_t emitter, double time) const;

  Engine& engine_;
  const Scene& scene_;
  std::vector<Own> own_;
  std::set<std::size_t> moving_;  ///< Emitters that may have a voice to move.
  /// Pauses and resumes, and what a paused emitter is to do, which are not taken ahead of their time.
  std::vector<Pending> pending_;
  std::vector<Pause> pauses_;
  std::vector<Started> by_voice_index_;
};

}  // namespace knell::scene_run
