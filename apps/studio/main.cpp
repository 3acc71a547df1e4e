#include <QApplication>
#include <QCommandLineParser>
#include <QFileDialog>
#include <cstdio>
#include <memory>
#include <utility>

#include "knell/internal/qt_widgets.hpp"
#include "window/main_window.hpp"

namespace knell::studio {
namespace {

constexpr int exit_bad_input = 1, exit_wrong_usage = 2;

int fail_to_run(int status, const QString& message) {
  std::fprintf(stderr, "%s\n", qPrintable(message));
  return status;
}

/// Leaves in `next` the folder that the user wants next, if any.
int run_window(QString& next) {
  const QString path = std::exchange(next, {});
  const QFileInfo given{path};
  const bool is_file = given.isFile() && is_document(kind_of(path));
  if (!given.isDir() && !is_file) return fail_to_run(exit_bad_input, path + ": not a folder, a sound file or a scene");
  MainWindow window{is_file ? given.canonicalPath() : path};
  if (is_file) window.open(given.canonicalFilePath());
  window.show();
  const int status = QApplication::exec();
  next = window.next_folder();
  const Status recorded = window.workspace().preview().device().finish_recording();
  return recorded ? status : fail_to_run(exit_bad_input, to_qt(recorded.error().message));
}

}  // namespace
}  // namespace knell::studio

int main(int argc, char** argv) {
  using namespace knell::studio;
  const bool on_display = knell::qt::has_display();
  const std::unique_ptr<QCoreApplication> application =
      on_display ? std::make_unique<QApplication>(argc, argv) : std::make_unique<QCoreApplication>(argc, argv);
  QApplication::setApplicationName("knell-studio");
  QCommandLineParser parser;
  parser.setApplicationDescription("Design a game's sounds by ear, and hear every file in its folder.");
  parser.addHelpOption();
  parser.addPositionalArgument("FOLDER", "The game's sound folder, or a sound or scene in it.");
  if (!parser.parse(QApplication::arguments()) || parser.positionalArguments().size() > 1)
    return fail_to_run(exit_wrong_usage, "Usage: knell-studio FOLDER. " + parser.errorText());
  parser.process(*application);
  if (!on_display) return fail_to_run(exit_bad_input, "knell-studio: there is no display");

  QString path = parser.positionalArguments().value(0);
  if (path.isEmpty()) path = QFileDialog::getExistingDirectory(nullptr, "Choose the game's sound folder");
  int status = 0;
  while (!path.isEmpty()) status = run_window(path);
  return status;
}
