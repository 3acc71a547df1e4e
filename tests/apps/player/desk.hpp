#pragma once

#include <QtCore/qtestsupport_core.h>
#include <QtWidgets/qtestsupport_widgets.h>
#include <gtest/gtest.h>

#include <QApplication>
#include <QKeyEvent>
#include <QLabel>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "game/session.hpp"
#include "knell/internal/exporting.hpp"
#include "knell/qt.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"
#include "support/xvfb.hpp"
#include "window/player_window.hpp"
#include "window/world_view.hpp"

namespace knell::player {

/// The player's real window on an X server of its own, with a sound card that only keeps time. Any thread may
/// be held up for any time, so a test waits for what it needs, and counts time in frames of sound.
class Desk : public testing::Test, public QObject {
 protected:
  void SetUp() override {
    ASSERT_TRUE(screen.is_running()) << "Xvfb did not start";
    qputenv("KNELL_AUDIO", "off");
    qt::apply_theme(application.emplace(argc, argv.data()));
    application->installEventFilter(this);
  }

  void open(const std::filesystem::path& file, QSize size = {640, 400}) {
    window.reset();
    session.reset();
    const FilesRead read;
    Result<Scene> scene = load_scene_or_level(file);
    ASSERT_TRUE(scene) << scene.error().message;
    session = *Session::open(*std::move(scene), {.settings_folder = folder.path(), .sources = read.files()});
    window.emplace(*session);
    window->setGeometry({{}, size});
    window->show();
    ASSERT_TRUE(QTest::qWaitForWindowExposed(&*window, 60000));
    window->activateWindow();
    ASSERT_TRUE(soon([&] { return window->view().hasFocus() && session->runner().time() > 0.1; }));
  }

  bool eventFilter(QObject* target, QEvent* event) override {
    const bool is_release = target->isWindowType() && event->type() == QEvent::KeyRelease;
    if (is_release && static_cast<QKeyEvent*>(event)->key() != Qt::Key_Shift) ++releases;
    return false;
  }

  /// Patient, so that a busy machine only makes it slower.
  bool soon(const std::function<bool()>& condition) {
    return QTest::qWaitFor(
        [&] {
          for (const auto& caption : session->access().captions()) captions.emplace(caption);
          return condition();
        },
        40000);
  }

  /// Until all changes so far have reached the mixer, and it has mixed that much more.
  void pass(double seconds) {
    const double before = session->runner().time();
    const int frames = window->view().frames_drawn();
    ASSERT_TRUE(soon([&] { return session->runner().time() != before && window->view().frames_drawn() > frames; }));
    const std::uint64_t mixed = session->engine().clock() - session->runner().first_frame();
    const double until = static_cast<double>(mixed) / session->engine().rate() + seconds;
    ASSERT_TRUE(seconds == 0 || soon([&] { return session->runner().time() >= until; }));
  }

  /// Until the key's release has come through the X server.
  bool send_and_await_release(const char* command, const QString& key) {
    const int before = releases;
    return test::Xvfb::xdotool({command, key}) && soon([&] { return releases > before; });
  }

  void press(const QString& keys) {
    for (const QString& key : keys.split(' ')) {
      ASSERT_TRUE(send_and_await_release("key", key));
      pass(0);
    }
  }

  bool hold_until(const QString& key, const std::function<bool()>& condition) {
    const bool met = test::Xvfb::xdotool({"keydown", key}) && soon(condition);
    return send_and_await_release("keyup", key) && met;
  }

  QString label(const char* name) { return window->findChild<QLabel*>(name)->text(); }
  Listener ears() { return session->engine().listener(); }
  bool has_shown(const std::string& caption) const { return captions.contains(caption); }

  test::Xvfb screen;
  test::TempFolder folder;
  int releases = 0;
  std::set<std::string> captions;
  int argc = 1;
  std::array<char, 7> program_name{"player"};
  std::array<char*, 2> argv{program_name.data()};
  std::optional<QApplication> application;
  std::unique_ptr<Session> session;
  std::optional<PlayerWindow> window;
};

}  // namespace knell::player
