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
  /// `frame` is `time` on the engine's clock.
  void update(double time, std::uint64_t frame);

  /// Whether a pause stops an emitter's time.
  bool holds(const SceneAction& pause, std::size_t emitter) const;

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
    When when{};  ///< While it has an `at_next`, the ramp has yet to start.

    float at(double time) const {
      if (when.at_next || time < start) return from;
      return time >= end ? to : std::lerp(from, to, static_cast<float>((time - start) / (end - start)));
    }
  };
  struct WaitingRamp {
    std::size_t emitter, ramp;
    double position = 0;  ///< Of the voice that it waits for, which goes back at a loop's end.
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
  bool is_paused(std::size_t emitter) const;
  /// Starts the ramps whose beat, bar or end has come.
  void start_ramps(double time, std::uint64_t frame);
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
  std::vector<SceneAction> pauses_;  ///< Of categories.
  std::vector<WaitingRamp> waiting_ramps_;
  std::vector<Started> by_voice_index_;
};

}  // namespace knell::scene_run
