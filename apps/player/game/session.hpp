#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>

#include "game/avatar.hpp"
#include "game/speech.hpp"
#include "knell/access.hpp"
#include "knell/device.hpp"
#include "knell/scene_runner.hpp"
#include "knell/tour_log.hpp"

namespace knell::player {

struct SessionOptions {
  std::filesystem::path settings_folder{};
  bool tour = false;
  std::ostream* tour_log = nullptr;  ///< Gets each station's figures.
};

/// One visit to a scene: all of the player that needs no window.
class Session {
 public:
  static Result<std::unique_ptr<Session>> open(Scene scene, const SessionOptions& options);
  Session(const Scene& scene, SessionOptions options);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Opens the sound card. Time stands still until then.
  void start();
  /// Moves the player, unless they are on the tour, and brings the scene up to the sound card's clock.
  void step(float seconds, const Intent& intent);

  bool is_touring() const { return touring_; }
  bool tour_is_over() const;
  /// A tour starts from its first station. Leaving it leaves the player where it had got to.
  void set_touring(bool touring);
  void go_to_station(std::size_t station);
  /// The nearest door within reach, as an index of the scene's geometry.
  std::optional<std::size_t> door_in_reach() const;
  void use_door();
  void describe();
  void sound_material(Material material);

  /// Applies the change at once. `save_settings()` writes it.
  void change_settings(const std::function<void(AccessSettings&)>& change);
  void save_settings();
  /// Starts a new WAV file in the folder, or finishes the one that is open.
  void set_recording(bool on, const std::filesystem::path& folder);
  bool is_recording() const { return recorder_.has_value(); }

  /// The latest thing to tell the player, and how many there have been.
  const std::string& notice() const { return notice_; }
  int notices() const { return notices_; }

  Engine& engine() { return engine_; }
  Access& access() { return access_; }
  SceneRunner& runner() { return *runner_; }
  Device* device() { return device_ ? &*device_ : nullptr; }
  const std::filesystem::path& settings_folder() const { return options_.settings_folder; }

 private:
  Status run(Scene scene, bool touring);
  void stand_at(Vec3 eyes, Vec3 forward);
  void log_station();
  void tell(std::string notice);
  void complain(const std::string& message);

  SessionOptions options_;
  Engine engine_;
  Access access_;
  Speech speech_;
  std::unique_ptr<SceneRunner> runner_;
  std::optional<Recorder> recorder_;
  std::optional<Device> device_;
  Avatar avatar_;
  bool touring_ = false;
  TourLog tour_log_;
  std::optional<double> tour_limit_;
  AccessSettings saved_;
  std::filesystem::path recording_;
  std::string notice_;
  int notices_ = 0;
};

}  // namespace knell::player
