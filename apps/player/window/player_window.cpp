#include "window/player_window.hpp"

#include <QApplication>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QScreen>
#include <QStackedWidget>
#include <algorithm>

#include "game/session.hpp"
#include "knell/qt.hpp"
#include "window/audio_panel.hpp"
#include "window/controls.hpp"
#include "window/guide_panel.hpp"
#include "window/key_page.hpp"
#include "window/labels.hpp"
#include "window/world_view.hpp"

namespace knell::player {

PlayerWindow::PlayerWindow(Session& session, bool exit_after_tour)
    : session_(session),
      exit_after_tour_(exit_after_tour),
      keys_(QString::fromStdU16String((session.settings_folder() / "keys.ini").u16string())),
      view_(new WorldView(session, 0)),
      second_view_(new WorldView(session, 1)),
      guide_(new GuidePanel(session, keys_)),
      panel_(new AudioPanel(session, keys_)),
      side_(new QStackedWidget),
      notice_(wrapping_label("notice")),
      controls_(std::make_unique<Controls>(
          *view_, keys_,
          [this](Action action, bool from_controller) { act(action, session_.player_of(from_controller)); },
          [this](std::size_t station) { session_.go_to_station(station); })) {
  setWindowTitle(QFileInfo(QString::fromStdString(session.runner().scene().source)).fileName() + " – knell");
  lay_out();
  resize(QSize{1280, 720}.boundedTo(screen()->availableSize() * 0.92));  // The rest is for its frame.
  controls_->take_button = [this](SDL_GameControllerButton button) { return panel_->key_page().take_button(button); };
  view_->setFocus();
  view_->setAccessibleDescription(
      QString("%1 describes what you hear, %2 pings, and %3 opens the audio panel.")
          .arg(keys_.name_of(Action::describe), keys_.name_of(Action::ping), keys_.name_of(Action::panel)));
  qApp->installEventFilter(this);
  qt::attach_earcons(*this, session.engine());

  connect(&frame_timer_, &QTimer::timeout, this, &PlayerWindow::frame);
  connect(&refresh_timer_, &QTimer::timeout, this, &PlayerWindow::refresh);
  connect(&notice_timer_, &QTimer::timeout, notice_, &QWidget::hide);
  notice_timer_.setSingleShot(true);
  frame_timer_.setTimerType(Qt::PreciseTimer);
  frame_timer_.start(16);
  refresh_timer_.start(500);
  since_frame_.start();
  since_opening_.start();
}

PlayerWindow::~PlayerWindow() = default;

void PlayerWindow::lay_out() {
  side_->addWidget(guide_);
  side_->addWidget(panel_);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(0);
  auto* views = new QVBoxLayout;
  views->setSpacing(2);
  views->addWidget(view_, 1);
  views->addWidget(second_view_, 1);
  second_view_->setVisible(session_.is_split());
  second_view_->setFocusProxy(view_);
  row->addLayout(views, 1);
  row->addWidget(side_);

  notice_->setStyleSheet("background: rgb(21, 24, 30); color: white; padding: 10px; font-size: 12pt");
  notice_->setAlignment(Qt::AlignCenter);
  notice_->hide();
  auto* over_view = new QVBoxLayout(view_);
  over_view->setContentsMargins(24, 14, 24, 14);
  over_view->addWidget(notice_);
  over_view->addStretch();
}

void PlayerWindow::resizeEvent(QResizeEvent* /*event*/) {
  const int letter = fontMetrics().averageCharWidth();
  side_->setFixedWidth(is_panel_open() ? 62 * letter : std::clamp(width() / 4, 40 * letter, 60 * letter));
}

bool PlayerWindow::is_panel_open() const { return side_->currentWidget() == panel_; }

void PlayerWindow::open_panel(bool open) {
  side_->setCurrentIndex(open ? 1 : 0);
  resizeEvent(nullptr);
  (open ? static_cast<QWidget*>(panel_) : view_)->setFocus(Qt::OtherFocusReason);
  refresh();
}

// A key that is being chosen must not also do what it does now.
bool PlayerWindow::eventFilter(QObject* target, QEvent* event) {
  if (event->type() != QEvent::KeyPress || !target->isWidgetType()) return false;
  const auto& key = static_cast<QKeyEvent&>(*event);
  return !key.isAutoRepeat() && panel_->key_page().take_key(key.key());
}

// Keys that the panel's widgets have no use for end up here.
void PlayerWindow::keyPressEvent(QKeyEvent* event) {
  const bool closes = event->key() == Qt::Key_Escape || keys_.action_of(event->key()) == Action::panel;
  if (closes && is_panel_open() && !event->isAutoRepeat()) return open_panel(false);
  QWidget::keyPressEvent(event);
}

void PlayerWindow::step_stations(bool onward) {
  const std::size_t count = session_.runner().scene().stations.size();
  const std::optional<std::size_t> from = session_.runner().station() ? session_.runner().station() : station_;
  session_.go_to_station(from && count > 0 ? (*from + (onward ? 1 : count - 1)) % count : 0);
}

void PlayerWindow::act(Action action, std::size_t player) {
  switch (action) {
    case Action::ping:
      ping(session_.engine(), {.listener = player});
      break;
    case Action::describe:
      session_.describe(player);
      break;
    case Action::door:
      session_.use_door(player);
      break;
    case Action::next_station:
      step_stations(true);
      break;
    case Action::previous_station:
      step_stations(false);
      break;
    case Action::tour:
      session_.set_touring(!session_.is_touring());
      break;
    case Action::panel:
      open_panel(!is_panel_open());
      break;
    case Action::split:
      session_.set_split(!session_.is_split());
      break;
    case Action::swap:
      session_.swap_players();
      break;
    default:
      break;  // The rest move the body.
  }
}

void PlayerWindow::frame() {
  // The first frames are slow, and would make the scene's first sounds late.
  if (view_->frames_drawn() > 1 || since_opening_.hasExpired(5000)) session_.start();
  const float seconds = std::min(static_cast<float>(since_frame_.nsecsElapsed()) * 1e-9F, 0.25F);
  since_frame_.restart();
  const Controls::Intents intents = controls_->read(seconds);
  session_.step(seconds, intents.keys, intents.controller);
  if (session_.tour_is_over()) {
    if (exit_after_tour_) return static_cast<void>(close());
    session_.set_touring(false);
  }
  if (const auto station = session_.runner().station(); station && station != station_) {
    station_ = station;
    guide_->announce_station();
  }
  if (session_.notices() != notices_shown_) show_notice();
  view_->update();
  second_view_->setVisible(session_.is_split());
  second_view_->update();
  if (++frames_ % 2 == 0) guide_->redraw_plan();
}

void PlayerWindow::refresh() {
  session_.follow_files();
  if (session_.successor()) return static_cast<void>(close());
  if (is_panel_open()) {
    panel_->refresh();
  } else {
    guide_->refresh();
  }
  session_.save_settings();
}

void PlayerWindow::show_notice() {
  notices_shown_ = session_.notices();
  notice_->setText(QString::fromStdString(session_.notice()).trimmed());
  notice_->show();
  notice_timer_.start(3000 + 80 * static_cast<int>(notice_->text().size()));
  announce(*notice_);
}

}  // namespace knell::player
