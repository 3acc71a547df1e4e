#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "director.hpp"
#include "emitters.hpp"
#include "knell/ping.hpp"
#include "knell/scene_runner.hpp"
#include "quiet_meter.hpp"
#include "stage.hpp"
#include "walkers.hpp"

namespace knell::scene_run {

/// What has been heard at the current station, besides its emitters.
struct StationLog {
  std::map<CueKind, std::vector<Material>> materials{};  ///< Each once, in the order heard.
  std::vector<Ping> pings{};                             ///< The last sweep.
  std::map<std::size_t, float> alarms{};                 ///< By hearer: the decibels at which it was first alarmed.
};

/// One playing of a scene, an update at a time. Frames count from the scene's time 0.
class Performance {
 public:
  Performance(Engine& given_engine, Scene given_scene, RunOptions options);
  ~Performance();
  Performance(const Performance&) = delete;
  Performance& operator=(const Performance&) = delete;

  Status prepare();
  /// Brings everything to `frame` and updates the engine. Starts before the frame `horizon` are scheduled.
  void update(std::int64_t frame, std::int64_t horizon);
  void go_to_station(std::size_t station);
  void set_open(std::size_t piece, bool open);

  std::int64_t frame_at(double seconds) const { return std::llround(seconds * engine.rate()); }
  double seconds_at(std::int64_t frame) const { return static_cast<double>(frame) / engine.rate(); }
  double time() const { return time_; }
  std::optional<std::size_t> station() const { return station_; }
  const StationLog& station_log() const { return station_log_; }
  /// Known from the start if the scene has a length, and otherwise once it has fallen silent.
  std::optional<std::int64_t> end_frame() const { return end_frame_; }

  Engine& engine;
  const Scene scene;
  Stage stage;
  Emitters emitters;
  Walkers walkers;
  std::uint64_t first_frame;  ///< On the engine's clock.
  bool keeps_to_end = true;   ///< Nothing starts at or after the end.

 private:
  void perform(const SceneAction& action);
  void jump_ahead_of_starts();
  void update_listeners();
  void play_pings();
  void follow_listener_to_station();
  void raise_alarms();
  void log_materials();
  void watch_for_silence(std::int64_t frame);

  RunOptions options_;
  Director director_;
  std::vector<Motion> listeners_;
  std::vector<TimedAction> pings_;  ///< Not yet due.
  std::vector<double> starts_;      ///< Of sounds with a position, in order, that are yet to be placed.
  double time_ = 0;
  double scheduled_until_ = 0;  ///< Actions are taken in order of time, so one that is added now goes here.
  std::optional<std::size_t> station_;
  StationLog station_log_;
  std::optional<std::int64_t> end_frame_;
  std::shared_ptr<QuietMeter> meter_;
  double last_action_ = 0, last_busy_ = 0;
};

}  // namespace knell::scene_run
