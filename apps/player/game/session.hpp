#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "game/avatar.hpp"
#include "game/speech.hpp"
#include "knell/access.hpp"
#include "knell/data.hpp"
#include "knell/device.hpp"
#include "knell/scene_runner.hpp"
#include "knell/tour_log.hpp"

namespace knell::player {

struct SessionOptions {
  std::filesystem::path settings_folder{};
  bool tour = false;
  std::ostream* tour_log = nullptr;           ///< Gets each station's figures.
  bool split = false;                         ///< Two players, as a scene with several listeners has anyway.
  std::set<std::filesystem::path> sources{};  ///< The files that the scene was read from.
  Space::Up up = Space::Up::y;                ///< Of a bare level.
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
  /// Moves the players, unless they are on the tour, and brings the scene up to the sound card's clock. A lone player
  /// obeys both.
  void step(float seconds, const Intent& keys, const Intent& controller = {});

  /// Reads the scene again if one of its files has changed, and leaves the players and the doors as they are.
  void follow_files();
  const std::set<std::filesystem::path>& sources() const { return options_.sources; }
  int reloads() const { return reloads_; }
  /// A reloaded scene that this engine cannot play, with its listener where the player is. It needs a new session.
  std::optional<Scene>& successor() { return successor_; }

  bool is_split() const { return engine_.listener_count() > 1; }
  /// A second player starts where the scene's second listener does, or else where the first player stands.
  void set_split(bool split);
  /// Which player the keyboard moves. The controller moves the other.
  std::size_t player_of(bool controller) const { return is_split() && controller != swapped_ ? 1 : 0; }
  void swap_players() { swapped_ = !swapped_; }

  bool is_touring() const { return touring_; }
  bool tour_is_over() const;
  /// A tour starts from its first station. Leaving it leaves the player where it had got to.
  void set_touring(bool touring);
  void go_to_station(std::size_t station);
  /// The nearest door within reach, as an index of the scene's geometry.
  std::optional<std::size_t> door_in_reach(std::size_t player = 0);
  void use_door(std::size_t player);
  void describe(std::size_t player);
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
  Access& access(std::size_t player = 0) { return player == 0 ? access_ : second_access_; }
  SceneRunner& runner() { return *runner_; }
  Device* device() { return device_ ? &*device_ : nullptr; }
  const std::filesystem::path& settings_folder() const { return options_.settings_folder; }

 private:
  Status run(Scene scene, bool touring);
  void run_again(Scene scene, bool touring);
  void stand_at(std::size_t player, Vec3 eyes, Vec3 forward);
  void move(std::size_t player, float seconds, const Intent& intent);
  void share_settings();
  void log_station();
  void tell(std::string notice);
  void complain(const std::string& message);

  SessionOptions options_;
  Engine engine_;
  Access access_, second_access_;
  Speech speech_;
  std::unique_ptr<SceneRunner> runner_;
  std::optional<Recorder> recorder_;
  std::optional<Device> device_;
  std::array<Avatar, 2> avatars_;
  std::array<std::optional<Character>, 2> walkers_;
  bool touring_ = false, swapped_ = false;
  TourLog tour_log_;
  std::optional<double> tour_limit_;
  AccessSettings saved_;
  std::filesystem::path recording_;
  std::string notice_;
  int notices_ = 0, reloads_ = 0;
  std::map<std::filesystem::path, std::optional<FileInfo>> versions_;
  std::optional<Scene> successor_;
};

}  // namespace knell::player
