#pragma once

#include <SDL_gamecontroller.h>

#include <QSet>
#include <QString>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "knell/result.hpp"

namespace knell::player {

enum class Action : std::uint8_t {
  forward,
  back,
  left,
  right,
  turn_left,
  turn_right,
  look_up,
  look_down,
  sprint,
  jump,
  ping,
  describe,
  door,
  next_station,
  previous_station,
  tour,
  panel,
  split,
  swap,
};

struct ActionInfo {
  const char* name;  ///< In the file.
  const char* label;
  Qt::Key standard;
  const char* buttons = "";
};

/// In the order of `Action`.
inline constexpr std::array all_actions{
    ActionInfo{"forward", "Walk forward", Qt::Key_W},
    ActionInfo{"back", "Walk back", Qt::Key_S},
    ActionInfo{"left", "Step left", Qt::Key_A},
    ActionInfo{"right", "Step right", Qt::Key_D},
    ActionInfo{"turn_left", "Turn left", Qt::Key_Left},
    ActionInfo{"turn_right", "Turn right", Qt::Key_Right},
    ActionInfo{"look_up", "Look up", Qt::Key_PageUp},
    ActionInfo{"look_down", "Look down", Qt::Key_PageDown},
    ActionInfo{"sprint", "Sprint", Qt::Key_Shift, "leftstick"},
    ActionInfo{"jump", "Jump", Qt::Key_Space, "a"},
    ActionInfo{"ping", "Ping", Qt::Key_Q, "dpdown"},
    ActionInfo{"describe", "Describe what I hear", Qt::Key_R, "y dpup"},
    ActionInfo{"door", "Open or close a door", Qt::Key_E, "x"},
    ActionInfo{"next_station", "Next station", Qt::Key_N, "dpright rightshoulder"},
    ActionInfo{"previous_station", "Previous station", Qt::Key_B, "dpleft leftshoulder"},
    ActionInfo{"tour", "Start or leave the tour", Qt::Key_T, "back"},
    ActionInfo{"panel", "Audio panel", Qt::Key_F1, "start"},
    ActionInfo{"split", "One view or two", Qt::Key_F2},
    ActionInfo{"swap", "Change places in two views", Qt::Key_F3}};

/// Which key and which of a controller's buttons does what, kept in an INI file.
class Keys {
 public:
  explicit Keys(QString file);

  /// The up and down arrows walk as well, unless they have been given other work.
  std::optional<Action> action_of(int key) const;
  QString name_of(Action action) const;
  /// An action that had the key gets this one's old key, so that none is left without.
  Status bind(Action action, int key);
  std::optional<Action> action_of(SDL_GameControllerButton button) const {
    return buttons_.at(static_cast<std::size_t>(button));
  }
  /// As SDL names them, such as "y dpup". Empty for none.
  QString buttons_of(Action action) const;
  /// It becomes the action's only button. An action that had it gets this one's old button.
  Status bind(Action action, SDL_GameControllerButton button);
  Status reset();

 private:
  /// What is wrong with the line, or null.
  const char* read_line(const QString& line, QSet<int>& taken);
  const char* read_buttons(Action action, const QString& names);
  void set_standard();
  void assign(std::size_t action, int key);
  Status save() const;

  QString file_;
  QString other_lines_;  ///< Those that name no action, such as comments. A save keeps them.
  std::array<int, all_actions.size()> keys_{};
  std::array<std::optional<Action>, SDL_CONTROLLER_BUTTON_MAX> buttons_{};
};

}  // namespace knell::player
