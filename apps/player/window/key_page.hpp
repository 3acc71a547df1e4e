#pragma once

#include <QWidget>
#include <functional>
#include <optional>
#include <vector>

#include "game/keys.hpp"

class QLabel;
class QPushButton;

namespace knell::player {

/// A button for each action. Press it, and then the key or the controller's button that is to do it; Escape keeps the
/// old one.
class KeyPage : public QWidget {
 public:
  explicit KeyPage(Keys& keys);

  /// Returns whether it was waiting for a key, and so has taken this one.
  bool take_key(int key);
  bool take_button(SDL_GameControllerButton button);

 private:
  bool take(const std::function<Status(Action)>& bind);
  void show_keys(const Status& saved = {});

  Keys& keys_;
  std::vector<QPushButton*> buttons_;
  QLabel* problem_;
  std::optional<Action> waiting_;
};

}  // namespace knell::player
