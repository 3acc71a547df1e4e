#include "window/controls.hpp"

#include <QApplication>
#include <QCursor>
#include <QKeyEvent>
#include <QWidget>
#include <algorithm>
#include <array>
#include <utility>

namespace knell::player {
namespace {

constexpr float turn_degrees_per_second = 120;
constexpr float mouse_degrees_per_pixel = 0.15F;

/// These work the panel, whatever they do in the world.
constexpr std::array<std::pair<SDL_GameControllerButton, Qt::Key>, 8> panel_buttons{
    {{SDL_CONTROLLER_BUTTON_A, Qt::Key_Space},
     {SDL_CONTROLLER_BUTTON_B, Qt::Key_Escape},
     {SDL_CONTROLLER_BUTTON_DPAD_DOWN, Qt::Key_Tab},
     {SDL_CONTROLLER_BUTTON_DPAD_UP, Qt::Key_Backtab},
     {SDL_CONTROLLER_BUTTON_DPAD_LEFT, Qt::Key_Left},
     {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, Qt::Key_Right},
     {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, Qt::Key_Up},
     {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, Qt::Key_Down}}};

void type_key(QWidget& widget, Qt::Key key) {
  for (const QEvent::Type type : {QEvent::KeyPress, QEvent::KeyRelease}) {
    QCoreApplication::postEvent(&widget, new QKeyEvent(type, key, Qt::NoModifier));
  }
}

}  // namespace

Controls::Controls(QWidget& view, const Keys& keys, Act act, std::function<void(std::size_t)> go_to)
    : view_(view), keys_(keys), act_(std::move(act)), go_to_(std::move(go_to)) {
  view_.installEventFilter(this);
}

bool Controls::eventFilter(QObject* /*target*/, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::KeyPress || type == QEvent::KeyRelease) return on_key(static_cast<QKeyEvent&>(*event));
  if (type == QEvent::MouseButtonPress) capture_mouse(true);
  if (type == QEvent::FocusOut) {
    held_.clear();
    capture_mouse(false);
  }
  return false;
}

bool Controls::on_key(const QKeyEvent& event) {
  const int key = event.key();
  const std::optional<Action> action = keys_.action_of(key);
  const quint32 place = event.nativeScanCode() != 0 ? event.nativeScanCode() : static_cast<quint32>(key);
  if (event.isAutoRepeat()) {
    // It may have gone down before the view had the keyboard. Qt also calls a fresh press a repeat if the release of a
    // repeating key went to a window that has closed.
    if (action && event.type() == QEvent::KeyPress) held_[place] = *action;
    return action.has_value();
  }
  if (event.type() == QEvent::KeyRelease) return held_.remove(place);
  if (action) {
    held_[place] = *action;
    press(*action, false);
  } else if (key >= Qt::Key_0 && key <= Qt::Key_9) {
    go_to_(static_cast<std::size_t>((key - Qt::Key_0 + 9) % 10));
  } else if (key == Qt::Key_Escape && mouse_rest_) {
    capture_mouse(false);
  } else {
    return false;
  }
  return true;
}

void Controls::press(Action action, bool from_controller) {
  if (action == Action::jump) (from_controller ? controller_jump_ : key_jump_) = true;
  act_(action, from_controller);
}

void Controls::capture_mouse(bool capture) {
  if (capture == mouse_rest_.has_value()) return;
  mouse_rest_ = capture ? std::optional(QCursor::pos()) : std::nullopt;
  if (capture) {
    view_.grabMouse(Qt::BlankCursor);
  } else {
    view_.releaseMouse();
  }
}

void Controls::read_buttons() {
  for (const SDL_GameControllerButton button : controller_.poll()) {
    QWidget* const focus = QApplication::focusWidget();
    if (!focus || take_button(button)) continue;
    const auto in_panel =
        std::ranges::find_if(panel_buttons, [button](const auto& use) { return use.first == button; });
    if (focus != &view_ && in_panel != panel_buttons.end()) {
      type_key(*focus, in_panel->second);
    } else if (const std::optional<Action> action = keys_.action_of(button)) {
      press(*action, true);
    }
  }
}

float Controls::held(Action action, bool on_controller) const {
  if (!on_controller) return std::ranges::find(held_, action) != held_.end() ? 1 : 0;
  for (int i = 0; view_.hasFocus() && i < SDL_CONTROLLER_BUTTON_MAX; ++i) {
    const auto button = static_cast<SDL_GameControllerButton>(i);
    if (controller_.is_down(button) && keys_.action_of(button) == action) return 1;
  }
  return 0;
}

Intent Controls::held_intent(bool on_controller, float swing) const {
  const auto between = [&](Action more, Action less) { return held(more, on_controller) - held(less, on_controller); };
  return {.ahead = between(Action::forward, Action::back),
          .right = between(Action::right, Action::left),
          .turn = between(Action::turn_right, Action::turn_left) * swing,
          .tilt = between(Action::look_up, Action::look_down) * swing / 2,
          .sprint = held(Action::sprint, on_controller) > 0};
}

Controls::Intents Controls::read(float seconds) {
  read_buttons();
  if (!view_.isActiveWindow()) return {};
  const float swing = turn_degrees_per_second * seconds;
  Intent intent = held_intent(false, swing), pad = held_intent(true, swing);
  intent.jump = std::exchange(key_jump_, false);
  pad.jump = std::exchange(controller_jump_, false);
  pad.ahead -= controller_.axis(SDL_CONTROLLER_AXIS_LEFTY);
  pad.right += controller_.axis(SDL_CONTROLLER_AXIS_LEFTX);
  pad.turn += controller_.axis(SDL_CONTROLLER_AXIS_RIGHTX) * swing;
  pad.tilt -= controller_.axis(SDL_CONTROLLER_AXIS_RIGHTY) * swing / 2;
  pad.sprint = pad.sprint || controller_.axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT) > 0;
  if (mouse_rest_) {
    const QPoint moved = QCursor::pos() - *mouse_rest_;
    intent.turn += static_cast<float>(moved.x()) * mouse_degrees_per_pixel;
    intent.tilt -= static_cast<float>(moved.y()) * mouse_degrees_per_pixel;
    QCursor::setPos(view_.mapToGlobal(view_.rect().center()));
    mouse_rest_ = QCursor::pos();  // Wayland does not let a program move the pointer.
  }
  return {intent, pad};
}

}  // namespace knell::player
