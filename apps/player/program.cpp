#include "program.hpp"

#include <QApplication>
#include <QCommandLineParser>
#include <QFile>
#include <QOpenGLContext>
#include <QStandardPaths>
#include <QThread>
#include <iostream>

#include "game/session.hpp"
#include "knell/internal/exporting.hpp"
#include "knell/internal/qt_widgets.hpp"
#include "knell/qt.hpp"
#include "window/player_window.hpp"

namespace knell::player {
namespace {

constexpr int exit_bad_input = 1, exit_wrong_usage = 2;

int fail(int status, const std::string& message) {
  std::cerr << "knell-player: " << message << '\n';
  return status;
}

void declare_arguments(QCommandLineParser& parser) {
  parser.setApplicationDescription("Walks through a scene or a level in first person. F1 opens the audio panel.");
  parser.addPositionalArgument("SCENE", "A *.scene.json file, or an OBJ, glTF or GLB level. Default: the demo.");
  parser.addOptions({{{"h", "help"}, "Show this help."},
                     {"tour", "Visit every station, and log what the engine measures at each."},
                     {"split", "Two players, one above the other: the keyboard's and the controller's."},
                     {"exit", "Close when the tour ends."},
                     {"no-window", "Play the tour with no window, and exit."},
                     {"up", "A level's up axis: y, the default, or z.", "AXIS"},
                     {"settings", "Keep accessibility.json and keys.ini in this folder.", "FOLDER"}});
}

// Where it is installed, or else in the source tree above build/PRESET/bin. Empty if it is in neither.
QStringList demo_scene() {
  for (const char* folder : {"/../share/knell/examples", "/../../../examples"}) {
    const QString file = QCoreApplication::applicationDirPath() + folder + "/stations.scene.json";
    if (QFile::exists(file)) return {file};
  }
  return {};
}

int tour_without_window(Session& session) {
  session.start();
  while (!session.tour_is_over()) {
    session.step(0, {});
    QThread::msleep(4);
  }
  return 0;
}

int open_window(QApplication& application, Session& session, bool exit_after_tour) {
  qt::apply_theme(application);
  PlayerWindow window{session, exit_after_tour};
  window.show();
  return QApplication::exec();
}

}  // namespace

int run(int argc, char** argv) {
  QCoreApplication::setApplicationName("knell-player");
  QCommandLineParser parser;
  declare_arguments(parser);
  // The arguments say whether there is to be a window, and so which kind of application to make.
  auto application = std::make_unique<QCoreApplication>(argc, argv);
  if (!parser.parse(QCoreApplication::arguments())) return fail(exit_wrong_usage, parser.errorText().toStdString());
  if (parser.isSet("help")) {
    std::cout << parser.helpText().toStdString();
    return 0;
  }
  const QStringList files = parser.positionalArguments().isEmpty() ? demo_scene() : parser.positionalArguments();
  if (files.size() != 1) return fail(exit_wrong_usage, "give one SCENE; --help says more");
  const bool tour = parser.isSet("tour") || parser.isSet("no-window");
  if (parser.isSet("exit") && !tour) return fail(exit_wrong_usage, "--exit needs --tour");
  const QString axis = parser.value("up").toLower();
  if (parser.isSet("up") && axis != "y" && axis != "z") return fail(exit_wrong_usage, "--up is y or z");
  const auto up = axis.isEmpty() ? std::nullopt : std::optional{axis == "z" ? Space::Up::z : Space::Up::y};

  const FilesRead read;
  Result<Scene> scene = load_scene_or_level(files.front().toStdU16String(), up);
  if (!scene) return fail(exit_bad_input, scene.error().message);
  std::set<std::filesystem::path> sources = read.files();
  if (const Status spared = read.may_record(); !spared) return fail(exit_bad_input, spared.error().message);
  const bool on_display = qt::has_display() && !parser.isSet("no-window");
  if (on_display) {
    application.reset();
    application = std::make_unique<QApplication>(argc, argv);
  }
  const bool windowed = on_display && QOpenGLContext{}.create();
  if (!windowed && !tour) {
    return fail(exit_bad_input, on_display ? "the display has no OpenGL; --tour plays without it"
                                           : "there is no display; --tour plays without one");
  }
  const QString folder = parser.isSet("settings") ? parser.value("settings")
                                                  : QStandardPaths::writableLocation(QStandardPaths::AppConfigLocation);
  while (true) {
    const auto session = Session::open(*std::move(scene), {folder.toStdU16String(), tour, &std::cout,
                                                           parser.isSet("split"), sources, up.value_or(Space::Up::y)});
    if (!session) return fail(exit_bad_input, session.error().message);
    const int status = windowed ? open_window(static_cast<QApplication&>(*application), **session, parser.isSet("exit"))
                                : tour_without_window(**session);
    Device* const device = (*session)->device();
    if (device && !device->finish_recording()) return exit_bad_input;  // The engine has logged why.
    if (!(*session)->successor()) return status;
    scene = *std::move((*session)->successor());
    sources = (*session)->sources();
  }
}

}  // namespace knell::player
