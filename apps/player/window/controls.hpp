#pragma once

#include <QHash>
#include <QObject>
#include <QPoint>
#include <cstddef>
#include <functional>
#include <optional>

#include "game/avatar.hpp"
#include "game/controller.hpp"
#include "game/keys.hpp"

class QKeyEvent;
class QWidget;

namespace knell::player {

/// Turns the keys and mouse of the view, and a game controller, into what the player means to do.
class Controls : public QObject {
 public:
  using Act = std::function<void(Action action, bool from_controller)>;
  struct Intents {
    Intent keys, controller;
  };

  /// `act` gets each action that is a single press, and `go_to` the station of a digit key.
  Controls(QWidget& view, const Keys& keys, Act act, std::function<void(std::size_t)> go_to);

  /// Offered each of the controller's buttons first. Returns whether it has taken it.
  std::function<bool(SDL_GameControllerButton)> take_button;

  /// Once a frame. While another widget has the focus, the controller works that instead.
  Intents read(float seconds);

 private:
  bool eventFilter(QObject* target, QEvent* event) override;
  bool on_key(const QKeyEvent& event);
  void press(Action action, bool from_controller);
  void read_buttons();
  void capture_mouse(bool capture);
  Intent held_intent(bool on_controller, float swing) const;
  float held(Action action, bool on_controller) const;

  QWidget& view_;
  const Keys& keys_;
  Act act_;
  std::function<void(std::size_t)> go_to_;
  Controller controller_;
  QHash<quint32, Action> held_;       ///< By the key's place, since Shift can change its name while it is down.
  std::optional<QPoint> mouse_rest_;  ///< Where the pointer is put back to while it turns the head.
  bool key_jump_ = false, controller_jump_ = false;
};

}  // namespace knell::player
