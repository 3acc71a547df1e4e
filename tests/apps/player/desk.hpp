#pragma once

#include <QtCore/qtestsupport_core.h>
#include <QtWidgets/qtestsupport_widgets.h>
#include <gtest/gtest.h>

#include <QApplication>
#include <QLabel>
#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "game/session.hpp"
#include "knell/internal/exporting.hpp"
#include "knell/qt.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"
#include "support/xvfb.hpp"
#include "window/player_window.hpp"
#include "window/world_view.hpp"

namespace knell::player {

/// The player's real window on an X server of its own, with a sound card that only keeps time.
class Desk : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(screen.is_running()) << "Xvfb did not start";
    qputenv("KNELL_AUDIO", "off");
    qt::apply_theme(application.emplace(argc, argv.data()));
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

  /// Patient, so that a busy machine only makes it slower.
  static bool soon(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 40000); }

  void pass(double seconds) {
    const double until = session->runner().time() + seconds;
    const int frames = window->view().frames_drawn() + 2;
    ASSERT_TRUE(soon([&] { return session->runner().time() >= until && window->view().frames_drawn() >= frames; }));
  }

  void press(const QString& keys) {
    for (const QString& key : keys.split(' ')) {
      ASSERT_TRUE(test::Xvfb::xdotool({"key", key}));
      QGuiApplication::sync();
      pass(0);
    }
  }

  bool hold_until(const QString& key, const std::function<bool()>& condition) {
    const bool met = test::Xvfb::xdotool({"keydown", key}) && soon(condition);
    const bool released = test::Xvfb::xdotool({"keyup", key});
    QGuiApplication::sync();  // The release must reach this window, however soon it closes.
    return released && met;
  }

  QString label(const char* name) { return window->findChild<QLabel*>(name)->text(); }
  Listener ears() { return session->engine().listener(); }
  bool shows(const std::string& caption) { return std::ranges::count(session->access().captions(), caption) > 0; }

  test::Xvfb screen;
  test::TempFolder folder;
  int argc = 1;
  std::array<char, 7> program_name{"player"};
  std::array<char*, 2> argv{program_name.data()};
  std::optional<QApplication> application;
  std::unique_ptr<Session> session;
  std::optional<PlayerWindow> window;
};

}  // namespace knell::player
