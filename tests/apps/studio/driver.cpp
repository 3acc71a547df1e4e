#include "apps/studio/driver.hpp"

#include <QtCore/qtestsupport_core.h>
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <QtWidgets/qtestsupport_widgets.h>
#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAccessible>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDrag>
#include <QFileDialog>
#include <QInputDialog>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QProgressDialog>
#include <QScrollArea>
#include <QSlider>
#include <QTabBar>
#include <QTreeWidget>
#include <QWindow>
#include <mutex>

#include "files/file_panel.hpp"
#include "knell/files.hpp"
#include "scene/plan_view.hpp"
#include "sound/sound_editor.hpp"
#include "support/xvfb.hpp"
#include "window/document_tabs.hpp"

namespace knell::studio {

class MixTape : public OutputTap {
 public:
  void write(std::span<const float> interleaved, int channels, bool /*may_wait*/) override {
    const std::scoped_lock lock{mutex_};
    for (std::size_t index = 0; index < interleaved.size(); index += channels) left_.push_back(interleaved[index]);
  }
  test::Signal from(std::size_t frame) {
    const std::scoped_lock lock{mutex_};
    return {left_.begin() + static_cast<std::ptrdiff_t>(frame), left_.end()};
  }
  std::size_t size() {
    const std::scoped_lock lock{mutex_};
    return left_.size();
  }
  test::Signal take() {
    test::Signal fresh = from(taken_);
    taken_ += fresh.size();
    return fresh;
  }

 private:
  std::mutex mutex_;
  test::Signal left_;
  std::size_t taken_ = 0;
};

namespace {

/// One X server and one application serve all the tests of a run.
class StudioEnvironment : public testing::Environment {
 public:
  void start() {
    if (application_) return;
    display_.emplace(qEnvironmentVariableIntValue("QT_SCALE_FACTOR") > 1 ? "2732x1536" : "1366x768");
    ASSERT_TRUE(display_->is_running()) << "Xvfb did not start";
    qputenv("KNELL_AUDIO", "off");
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    qputenv("XDG_RUNTIME_DIR", path_to_qt(runtime_.emplace().path()).toUtf8());
    QFile::setPermissions(path_to_qt(runtime_->path()), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    qputenv("PATH", KNELL_PROGRAMS ":" + qgetenv("PATH"));
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    application_.emplace(argc_, argv_.data());
    QApplication::setApplicationName("knell-studio");
  }
  void TearDown() override {
    application_.reset();
    display_.reset();
    runtime_.reset();
  }

 private:
  int argc_ = 1;
  std::string name_ = "test_studio";
  std::array<char*, 2> argv_{name_.data(), nullptr};
  std::optional<test::TempFolder> runtime_;
  std::optional<test::Xvfb> display_;
  std::optional<QApplication> application_;
};

auto* const studio_environment =
    static_cast<StudioEnvironment*>(testing::AddGlobalTestEnvironment(new StudioEnvironment));

/// A change of size climbs one layout with each pass.
void finish_layout() {
  for (int depth = 0; depth < 16; ++depth) QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

}  // namespace

void StudioTest::SetUpTestSuite() { studio_environment->start(); }

void StudioTest::SetUp() {
  for (const char* variable : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"})
    qputenv(variable, path_to_qt(home.path()).toUtf8());
  QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, path_to_qt(home.path()));
  QObject::connect(&dialog_watch_, &QTimer::timeout, [this] { answer_dialogs(); });
  dialog_watch_.start(10);
}

void StudioTest::TearDown() {
  EXPECT_TRUE(answers_.empty()) << "A dialog that was expected never opened";
  window.reset();
}

void StudioTest::start() {
  window = std::make_unique<MainWindow>(path_to_qt(project.path()));
  window->workspace().set_seed(1);
  QObject::connect(&preview(), &Preview::started, [this] { ++plays; });
  preview().engine().add_tap(tape_ = std::make_shared<MixTape>());
  preview().engine().update(0);
  window->show();
  ASSERT_TRUE(QTest::qWaitForWindowExposed(window.get(), 60000));
  calm_down();
}

void StudioTest::restart() {
  ASSERT_TRUE(window->close());
  window.reset();
  start();
}

void StudioTest::calm_down() {
  QApplication::processEvents();
  QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  finish_layout();
  if (!window->isVisible() || window->isActiveWindow()) return;
  window->activateWindow();  // There is no window manager to do it after a dialog.
  EXPECT_TRUE(eventually([this] { return window->isActiveWindow(); }));
}

QString StudioTest::path(const QString& name) const {
  return path_to_qt(std::filesystem::canonical(project.path())) + '/' + name;
}
void StudioTest::write(const QString& name, const std::string& text) const { project.write(to_path(name), text); }
std::string StudioTest::read(const QString& name) const { return test::file_contents(to_path(path(name))); }
bool StudioTest::exists(const QString& name) const { return QFileInfo::exists(path(name)); }

void StudioTest::write_tone(const QString& name, double hz, double seconds, int rate, int channels) const {
  Samples samples{channels, rate, {}};
  for (const float sample : test::sine(hz, seconds, rate, 0.25))
    samples.interleaved.insert(samples.interleaved.end(), channels, sample);
  write(name, "");
  ASSERT_TRUE(write_wav(to_path(path(name)), samples));
}

SoundDesc StudioTest::saved_sound(const QString& name) const {
  const Result<SoundDesc> desc = load_sound_desc(path(name).toStdString());
  if (!desc) throw std::runtime_error{desc.error().message};
  return *desc;
}

void StudioTest::open(const QString& name, const std::string& text) {
  write(name, text);
  if (!window) start();
  double_click_file(name);
  ASSERT_EQ(document().path(), path(name));
}

void StudioTest::wait_for_list() {
  EXPECT_TRUE(
      eventually([this] { return window->files().model().entries() == scan_folder(window->workspace().folder()); }));
}

QPoint StudioTest::file_point(const QString& name) {
  FilePanel& files = window->files();
  if (!eventually([&] { return exists(name); })) throw std::runtime_error{name.toStdString() + " is not there"};
  wait_for_list();
  const QModelIndex index = files.model().index_of(path(name));
  if (!index.isValid()) throw std::runtime_error{name.toStdString() + " is not listed"};
  files.view().scrollTo(index);
  return files.view().visualRect(index).center();
}

QPoint StudioTest::pick_file(const QString& name) {
  const QPoint at = file_point(name);
  click(*window->files().view().viewport(), at);
  return at;
}

QPoint StudioTest::pick_files(const QString& first, const QString& last) {
  pick_file(first);
  const QPoint at = file_point(last);
  QTest::mouseClick(window->windowHandle(), Qt::LeftButton, Qt::ShiftModifier,
                    in_window(*window->files().view().viewport(), at));
  return at;
}

void StudioTest::double_click_file(const QString& name) {
  const QPoint at = pick_file(name);
  double_click(*window->files().view().viewport(), at);
}

void StudioTest::choose_from_file_menu(const QString& name, const QString& item) {
  const QPoint at = pick_file(name);
  pick_in_next_menu(item);
  click(*window->files().view().viewport(), at, Qt::RightButton);
}

void StudioTest::choose_from_button_menu(const QString& button, const QString& item) {
  pick_in_next_menu(item);
  get<QAbstractButton>(button).setFocus();
  press("Space");
}

void StudioTest::pick_in_next_menu(const QString& item) {
  answers_.emplace_front([item](QWidget& popup) {
    auto& menu = dynamic_cast<QMenu&>(popup);
    for (QAction* action : menu.actions()) {
      if (action->text().remove('&').startsWith(item)) menu.setActiveAction(action);
    }
    EXPECT_TRUE(menu.activeAction()) << "The menu has no " << item.toStdString();
    const Qt::Key key = menu.activeAction() ? Qt::Key_Return : Qt::Key_Escape;
    QApplication::postEvent(&menu, new QKeyEvent{QEvent::KeyPress, key, Qt::NoModifier});
  });
}

QWidget* StudioTest::find_widget(const QString& name, const std::function<bool(QWidget*)>& is_right_type) const {
  for (QWidget* widget : window->findChildren<QWidget*>()) {
    const auto* button = qobject_cast<QAbstractButton*>(widget);
    const QString said = button && widget->accessibleName().isEmpty() ? button->text() : widget->accessibleName();
    if (widget->isVisible() && is_right_type(widget) && (name.isEmpty() || said == name)) return widget;
  }
  return nullptr;
}

bool StudioTest::shows_button(const QString& name) const { return find<QAbstractButton>(name) != nullptr; }
QString StudioTest::field(const QString& name) const { return get<QLineEdit>(name).text(); }
QString StudioTest::output() const { return window->findChild<QPlainTextEdit*>()->toPlainText(); }

QString StudioTest::label(const char* object_name) const {
  for (const QLabel* each : window->findChildren<QLabel*>(object_name)) {
    if (each->isVisible()) return each->text();
  }
  return {};
}

QPoint StudioTest::in_window(QWidget& widget, QPoint at) const {
  for (QWidget* outer = widget.parentWidget(); outer; outer = outer->parentWidget()) {
    if (auto* area = qobject_cast<QScrollArea*>(outer)) {
      const QPoint inside = widget.mapTo(area->widget(), at);
      area->ensureVisible(inside.x(), inside.y(), 4, 4);
    }
  }
  return widget.mapTo(window.get(), at);
}

void StudioTest::click(const QString& button) {
  calm_down();
  auto& widget = get<QAbstractButton>(button);
  click(widget, {8, widget.height() / 2});
}

void StudioTest::click(QWidget& widget, QPoint at, Qt::MouseButton button) {
  QTest::mouseClick(window->windowHandle(), button, {}, in_window(widget, at));
  calm_down();
}

void StudioTest::double_click(QWidget& widget, QPoint at) {
  QTest::mouseDClick(window->windowHandle(), Qt::LeftButton, {}, in_window(widget, at));
  calm_down();
}

void StudioTest::hold(QWidget& widget, QPoint at) {
  QTest::mousePress(window->windowHandle(), Qt::LeftButton, {}, in_window(widget, at));
}
void StudioTest::move(QWidget& widget, QPoint to) {
  QTest::mouseMove(window->windowHandle(), widget.mapTo(window.get(), to));
}

void StudioTest::release(QWidget& widget, QPoint at) {
  QTest::mouseRelease(window->windowHandle(), Qt::LeftButton, {}, widget.mapTo(window.get(), at));
  calm_down();
}

void StudioTest::drag(QWidget& widget, QPoint from, QPoint to) {
  hold(widget, from);
  for (int step = 1; step <= 4; ++step) move(widget, from + (to - from) * step / 4);
  release(widget, to);
}

QPoint StudioTest::along(const QWidget& widget, double share) {
  return {qRound((widget.width() - 1) * share), widget.height() / 2};
}

void StudioTest::drag_slider(const QString& name, double share) {
  auto& slider = get<QSlider>(name);
  drag(slider, along(slider, 0.5), along(slider, share));
}

void StudioTest::press(const QString& keys) {
  const QKeyCombination key = QKeySequence{keys}[0];
  QTest::keyClick(window->windowHandle(), key.key(), key.keyboardModifiers());
  calm_down();
}

void StudioTest::type(const QString& field, const QString& text, bool enter) {
  auto& edit = get<QLineEdit>(field);
  click(edit, edit.rect().center());
  press("Ctrl+A");
  press("Backspace");
  type_keys(text);
  if (enter) press("Return");
}

void StudioTest::choose(const QString& combo_box, const QString& item) {
  auto& box = get<QComboBox>(combo_box);
  const int index = box.findText(item);
  ASSERT_GE(index, 0) << item.toStdString();
  on_dialog([&box, index](QWidget& /*popup*/) {
    box.view()->setCurrentIndex(box.model()->index(index, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
  });
  box.setFocus();
  QTest::keyClick(window->windowHandle(), Qt::Key_Space);
  ASSERT_TRUE(eventually([this] { return answers_.empty(); }));
  calm_down();
}

void StudioTest::paste(const QString& line) {
  QApplication::clipboard()->setText(line);
  click("Paste ZzFX");
}

// A drag runs an event loop of its own, so the rest of the gesture has to come from within that.
void StudioTest::carry(QObject& source, const std::function<void()>& begin, QWidget& onto, QPoint at) {
  const QPoint target = in_window(onto, at);
  QTimer rest;
  QObject::connect(&rest, &QTimer::timeout, [&] {
    if (!source.findChild<QDrag*>()) return;
    rest.stop();
    for (const QPoint step : {target + QPoint{1, 0}, target}) QTest::mouseMove(window->windowHandle(), step);
    QTest::mouseRelease(window->windowHandle(), Qt::LeftButton, {}, target);
  });
  rest.start(0);
  begin();
  EXPECT_FALSE(rest.isActive()) << "No drag began";
  bool is_delivered = false;
  QTimer::singleShot(0, window.get(), [&] { is_delivered = true; });
  EXPECT_TRUE(eventually([&] { return is_delivered; }));
  calm_down();
}

void StudioTest::drag_files(const QString& name, QWidget& onto, QPoint at) {
  QWidget& files = *window->files().view().viewport();
  const QPoint from = file_point(name);
  hold(files, from);
  move(files, from + QPoint{2, 0});
  carry(window->files(), [&] { move(files, from + QPoint{40, 0}); }, onto, at);
}

void StudioTest::drop_from_desktop(const QStringList& paths, QWidget& onto, QPoint at) {
  QWidget desktop;
  desktop.setGeometry(0, 0, 8, 8);
  desktop.show();
  ASSERT_TRUE(QTest::qWaitForWindowExposed(&desktop, 60000));
  QList<QUrl> urls;
  for (const QString& each : paths) urls << QUrl::fromLocalFile(each);
  auto* dragged = new QDrag{&desktop};
  dragged->setMimeData(new QMimeData);
  dragged->mimeData()->setUrls(urls);
  QTest::mousePress(desktop.windowHandle(), Qt::LeftButton);
  carry(desktop, [&] { EXPECT_EQ(dragged->exec(Qt::CopyAction | Qt::MoveAction), Qt::CopyAction); }, onto, at);
}

void StudioTest::type_keys(const QString& text) {
  for (const QChar letter : text) QTest::keyClick(window->windowHandle(), letter.toLatin1());
}

QString StudioTest::name_of_focus() {
  QWidget* widget = QApplication::focusWidget();
  // Qt names these after what they show.
  if (qobject_cast<QComboBox*>(widget) || (qobject_cast<QTabBar*>(widget) && !widget->accessibleName().isEmpty()))
    return widget->accessibleName();
  QAccessibleInterface* focus = QAccessible::queryAccessibleInterface(widget);
  return focus ? focus->text(QAccessible::Name) : QString{};
}

int StudioTest::tab_to(const QString& name) {
  int presses = 0;
  for (; presses < 200 && name_of_focus() != name; ++presses) QTest::keyClick(window->windowHandle(), Qt::Key_Tab);
  EXPECT_EQ(name_of_focus(), name);
  return presses;
}

void StudioTest::expect_every_stop_named() {
  press("Tab");
  const QWidget* first = QApplication::focusWidget();
  int stops = 0;
  do {
    EXPECT_NE(name_of_focus(), "") << QApplication::focusWidget()->metaObject()->className();
    QTest::keyClick(window->windowHandle(), Qt::Key_Tab);
  } while (QApplication::focusWidget() != first && ++stops < 200);
  press("Tab");
  press("Shift+Backtab");
  EXPECT_EQ(QApplication::focusWidget(), first);
  EXPECT_GT(stops, 7);
  EXPECT_LT(stops, 200);
}

PlanView& StudioTest::plan() const { return get<PlanView>(); }
QPoint StudioTest::at(float x, float z) const { return plan().transform().to_screen({x, 0, z}).toPoint(); }

void StudioTest::select_part(const QString& title) {
  auto& parts = get<QListWidget>("Parts of the scene");
  QListWidgetItem* item = parts.findItems(title, Qt::MatchExactly).value(0);
  if (!item) throw std::runtime_error{"No part is called " + title.toStdString()};
  parts.scrollToItem(item);
  click(*parts.viewport(), parts.visualItemRect(item).center());
}

bool StudioTest::comes_to_say_of(const QString& voice, const QString& text) {
  QString said;
  const bool says = eventually([&] {
    const auto* voices = find<QTreeWidget>("Voices");
    const QTreeWidgetItem* row = voices ? voices->findItems(voice, Qt::MatchExactly).value(0) : nullptr;
    said = row ? row->text(2) : "nothing";
    return said.contains(text);
  });
  EXPECT_TRUE(says) << said.toStdString();
  return says;
}

void StudioTest::on_dialog(std::function<void(QWidget&)> answer) { answers_.push_back(std::move(answer)); }

void StudioTest::answer_dialogs() {
  QWidget* dialog =
      QApplication::activePopupWidget() ? QApplication::activePopupWidget() : QApplication::activeModalWidget();
  if (!dialog || !dialog->isVisible() || qobject_cast<QProgressDialog*>(dialog)) return;
  // Were it closed before the X server had given it the keyboard, the window would lose that at some later time.
  if (dialog->isModal() && !dialog->isActiveWindow()) return;
  if (answers_.empty()) {
    ADD_FAILURE() << "An unexpected " << dialog->metaObject()->className() << " opened";
    dialog->close();
    return;
  }
  const std::function<void(QWidget&)> next = std::move(answers_.front());
  answers_.pop_front();
  next(*dialog);
}

void StudioTest::answer(const QString& button) {
  on_dialog([button](QWidget& dialog) {
    for (QAbstractButton* each : dialog.findChildren<QAbstractButton*>()) {
      if (each->text() != button) continue;
      each->click();
      return;
    }
    ADD_FAILURE() << "The dialog has no " << button.toStdString();
    dialog.close();
  });
}

void StudioTest::answer_with_text(const QString& text) {
  on_dialog([text](QWidget& dialog) {
    auto* field = dynamic_cast<QInputDialog&>(dialog).findChild<QLineEdit*>();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, text);
    QTest::keyClick(&dialog, Qt::Key_Return);
  });
}

void StudioTest::answer_export(const QString& folder, int format, int content) {
  on_dialog([=](QWidget& dialog) {
    dialog.findChild<QLineEdit*>()->setText(folder);
    dialog.findChildren<QComboBox*>().at(0)->setCurrentIndex(format);
    dialog.findChildren<QComboBox*>().at(1)->setCurrentIndex(content);
    QTest::keyClick(&dialog, Qt::Key_Return);
  });
}

void StudioTest::answer_with_file(const QString& name) {
  on_dialog([this, name](QWidget& dialog) {
    QDialog& chooser = dynamic_cast<QFileDialog&>(dialog);
    if (!name.isEmpty()) chooser.findChild<QLineEdit*>("fileNameEdit")->setText(path(name));
    chooser.accept();
  });
}

bool StudioTest::eventually(const std::function<bool()>& condition) {
  const bool is_met = QTest::qWaitFor(condition, 30000);
  finish_layout();
  return is_met;
}

Document& StudioTest::document() const {
  if (!window->tabs().current()) throw std::runtime_error{"No file is open"};
  return window->tabs().current()->document();
}

ZzfxParams StudioTest::params() const { return get<SoundEditor>().sound().params(); }
int StudioTest::undo_entries() const { return document().history().count(); }
test::Signal StudioTest::take_mix() { return tape_->take(); }

test::Signal StudioTest::whole_mix() const { return tape_->from(0); }
std::size_t StudioTest::frames_mixed() const { return tape_->size(); }

std::optional<std::size_t> StudioTest::comes_to_sound(const std::function<bool(test::SignalView)>& condition) {
  constexpr std::size_t stretch = 2400, hop = 480;
  std::size_t start = frames_mixed();
  const bool is_met = eventually([&] {
    const test::Signal fresh = tape_->from(start);
    for (test::SignalView rest = fresh; rest.size() >= stretch; rest = rest.subspan(hop), start += hop) {
      if (condition(rest.first(stretch))) return true;
    }
    return false;
  });
  return is_met ? std::optional{start} : std::nullopt;
}

bool StudioTest::hears(double hz, double amplitude) {
  return comes_to_sound([=](test::SignalView heard) {
           return std::abs(test::fit_tone(heard, hz).amplitude - amplitude) < 0.03 * amplitude + 1e-3;
         })
      .has_value();
}

bool StudioTest::falls_silent() {
  const bool is_silent = comes_to_sound([](test::SignalView heard) { return test::peak(heard) < 1e-5; }).has_value();
  take_mix();
  return is_silent;
}

test::Signal StudioTest::listen(double seconds) {
  test::Signal heard;
  const auto wanted = static_cast<std::size_t>(seconds * preview().engine().rate());
  EXPECT_TRUE(eventually([&] {
    for (const float sample : take_mix()) {
      if (!heard.empty() || std::abs(sample) > 1e-4F) heard.push_back(sample);
    }
    return heard.size() >= wanted;
  }));
  heard.resize(wanted);
  return heard;
}

}  // namespace knell::studio
