#pragma once

#include <gtest/gtest.h>

#include <QPoint>
#include <QString>
#include <QTimer>
#include <QWidget>
#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "document/sound_place.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"
#include "window/main_window.hpp"

class QAbstractButton;
class QLineEdit;
class QSlider;

inline void PrintTo(const QString& text, std::ostream* out) { *out << text.toStdString(); }

namespace knell::studio {

class MixTape;
class PlanView;

/// Works the real window as a user does, with an X server, a home and a project of its own. There is no sound card.
/// Any thread may be held up for any time, so a test waits for what it needs, and measures sound by frames, not by the
/// time that has passed.
class StudioTest : public testing::Test {
 protected:
  static void SetUpTestSuite();
  void SetUp() override;
  void TearDown() override;

  void start();
  /// Closes the window, which must not be refused, and starts another.
  void restart();

  // Files, by their paths within the project

  QString path(const QString& name) const;
  void write(const QString& name, const std::string& text) const;
  void write_tone(const QString& name, double hz, double seconds, int rate = 48000, int channels = 1) const;
  std::string read(const QString& name) const;
  bool exists(const QString& name) const;
  SoundDesc saved_sound(const QString& name) const;
  /// Writes the file, starts Studio if need be, and opens the file with a double click.
  void open(const QString& name, const std::string& text);
  /// Until the file panel lists what is on disk, after which no row moves.
  void wait_for_list();
  /// Clicks it in the file panel, and returns where.
  QPoint pick_file(const QString& name);
  /// A click on the first and a Shift+click on the last.
  QPoint pick_files(const QString& first, const QString& last);
  QPoint file_point(const QString& name);
  void double_click_file(const QString& name);
  void choose_from_file_menu(const QString& name, const QString& item);

  // Widgets, by the names that a screen reader says. Only visible ones are found.

  template <class Widget>
  Widget* find(const QString& name = {}) const {
    return dynamic_cast<Widget*>(
        find_widget(name, [](QWidget* each) { return dynamic_cast<Widget*>(each) != nullptr; }));
  }
  /// Throws if there is none, which fails the test.
  template <class Widget>
  Widget& get(const QString& name = {}) const {
    Widget* found = find<Widget>(name);
    if (!found) throw std::runtime_error{"No visible widget is called " + name.toStdString()};
    return *found;
  }
  bool shows_button(const QString& name) const;
  QString field(const QString& name) const;
  QString label(const char* object_name) const;
  QString output() const;

  // Input

  void click(const QString& button);
  void click(QWidget& widget, QPoint at, Qt::MouseButton button = Qt::LeftButton);
  void double_click(QWidget& widget, QPoint at);
  void hold(QWidget& widget, QPoint at);
  void move(QWidget& widget, QPoint to);
  void release(QWidget& widget, QPoint at);
  void drag(QWidget& widget, QPoint from, QPoint to);
  /// To a share of its travel.
  void drag_slider(const QString& name, double share);
  static QPoint along(const QWidget& widget, double share);
  /// Such as "Ctrl+S", to whatever has the keyboard.
  void press(const QString& keys);
  void type(const QString& field, const QString& text, bool enter = true);
  void choose(const QString& combo_box, const QString& item);
  void paste(const QString& line);
  void choose_from_button_menu(const QString& button, const QString& item);
  /// Drags the file panel's selection, from one of its files.
  void drag_files(const QString& name, QWidget& onto, QPoint at);
  /// Drags them in from another window, as from a file manager.
  void drop_from_desktop(const QStringList& paths, QWidget& onto, QPoint at);
  void type_keys(const QString& text);
  static QString name_of_focus();
  /// Returns how many presses it took.
  int tab_to(const QString& name);
  /// Tabs once round the window.
  void expect_every_stop_named();

  // The plan

  PlanView& plan() const;
  QPoint at(float x, float z) const;
  void select_part(const QString& title);
  /// What the list of voices says of one, once it says `text`.
  [[nodiscard]] bool comes_to_say_of(const QString& voice, const QString& text);

  // Dialogs. Say how each is to be answered before doing what opens it; any other fails the test.

  void on_dialog(std::function<void(QWidget&)> answer);
  void answer(const QString& button);
  void answer_with_text(const QString& text);
  /// With no name, takes the one that is offered.
  void answer_with_file(const QString& name = {});

  /// The choices count down their lists from 0.
  void answer_export(const QString& folder, int format, int content);

  // What has happened

  [[nodiscard]] static bool eventually(const std::function<bool()>& condition);
  Document& document() const;
  ZzfxParams params() const;
  int undo_entries() const;
  Preview& preview() const { return window->workspace().preview(); }
  /// The left channel of what has been mixed since the last call.
  test::Signal take_mix();
  /// Waits for that many seconds of sound, and returns them.
  test::Signal listen(double seconds);
  /// Waits until 50 ms of what is mixed from now on meet the condition. Returns where they start in `whole_mix()`.
  std::optional<std::size_t> comes_to_sound(const std::function<bool(test::SignalView)>& condition);
  /// Waits until the tone holds that amplitude for 50 ms, within 3 %.
  [[nodiscard]] bool hears(double hz, double amplitude);
  /// Waits for 50 ms of silence.
  [[nodiscard]] bool falls_silent();
  /// The left channel of all that has been mixed, whether taken or not.
  test::Signal whole_mix() const;
  std::size_t frames_mixed() const;

  test::TempFolder home, project;
  std::unique_ptr<MainWindow> window;
  int plays = 0;

 private:
  QWidget* find_widget(const QString& name, const std::function<bool(QWidget*)>& is_right_type) const;
  QPoint in_window(QWidget& widget, QPoint at) const;
  void pick_in_next_menu(const QString& item);
  void carry(QObject& source, const std::function<void()>& begin, QWidget& onto, QPoint at);
  void answer_dialogs();
  void calm_down();

  std::deque<std::function<void(QWidget&)>> answers_;
  QTimer dialog_watch_;
  std::shared_ptr<MixTape> tape_;
};

inline constexpr const char* coin_text =
    R"({"format": 1, "name": "Coin", "zzfx": {"frequency": 925, "sustain": 0.1, "release": 0.2}})";
inline constexpr const char* coin_line = "zzfx(...[,,925,.04,.3,.6,1,.3,,6.27,-184,.09,.17])";

}  // namespace knell::studio
