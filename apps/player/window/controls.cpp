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

struct PadButton {
  SDL_GameControllerButton button;
  std::optional<Action> in_world;
  Qt::Key in_panel;  // Key_unknown if it does there what it does in the world.
};

constexpr std::array pad_buttons{PadButton{SDL_CONTROLLER_BUTTON_A, Action::jump, Qt::Key_Space},
                                 PadButton{SDL_CONTROLLER_BUTTON_B, {}, Qt::Key_Escape},
                                 PadButton{SDL_CONTROLLER_BUTTON_X, Action::door, Qt::Key_unknown},
                                 PadButton{SDL_CONTROLLER_BUTTON_Y, Action::describe, Qt::Key_unknown},
                                 PadButton{SDL_CONTROLLER_BUTTON_BACK, Action::tour, Qt::Key_unknown},
                                 PadButton{SDL_CONTROLLER_BUTTON_START, Action::panel, Qt::Key_unknown},
                                 PadButton{SDL_CONTROLLER_BUTTON_DPAD_DOWN, Action::ping, Qt::Key_Tab},
                                 PadButton{SDL_CONTROLLER_BUTTON_DPAD_UP, Action::describe, Qt::Key_Backtab},
                                 PadButton{SDL_CONTROLLER_BUTTON_DPAD_LEFT, Action::previous_station, Qt::Key_Left},
                                 PadButton{SDL_CONTROLLER_BUTTON_DPAD_RIGHT, Action::next_station, Qt::Key_Right},
                                 PadButton{SDL_CONTROLLER_BUTTON_LEFTSHOULDER, Action::previous_station, Qt::Key_Up},
                                 PadButton{SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, Action::next_station, Qt::Key_Down}};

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
  if (event.isAutoRepeat()) return action.has_value();
  const quint32 place = event.nativeScanCode() != 0 ? event.nativeScanCode() : static_cast<quint32>(key);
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
    const auto use = std::ranges::find(pad_buttons, button, &PadButton::button);
    if (use == pad_buttons.end() || !focus) continue;
    if (focus != &view_ && use->in_panel != Qt::Key_unknown) {
      type_key(*focus, use->in_panel);
    } else if (use->in_world) {
      press(*use->in_world, true);
    }
  }
}

float Controls::held(Action action) const { return std::ranges::find(held_, action) != held_.end() ? 1 : 0; }

Controls::Intents Controls::read(float seconds) {
  read_buttons();
  if (!view_.isActiveWindow()) return {};
  const float swing = turn_degrees_per_second * seconds;
  Intent intent{.ahead = held(Action::forward) - held(Action::back),
                .right = held(Action::right) - held(Action::left),
                .turn = (held(Action::turn_right) - held(Action::turn_left)) * swing,
                .tilt = (held(Action::look_up) - held(Action::look_down)) * swing / 2,
                .sprint = held(Action::sprint) > 0,
                .jump = std::exchange(key_jump_, false)};
  const Intent pad{.ahead = -controller_.axis(SDL_CONTROLLER_AXIS_LEFTY),
                   .right = controller_.axis(SDL_CONTROLLER_AXIS_LEFTX),
                   .turn = controller_.axis(SDL_CONTROLLER_AXIS_RIGHTX) * swing,
                   .tilt = -controller_.axis(SDL_CONTROLLER_AXIS_RIGHTY) * swing / 2,
                   .sprint = controller_.is_down(SDL_CONTROLLER_BUTTON_LEFTSTICK) ||
                             controller_.axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT) > 0,
                   .jump = std::exchange(controller_jump_, false)};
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
