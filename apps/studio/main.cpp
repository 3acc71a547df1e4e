#include <QApplication>
#include <QCommandLineParser>
#include <QFileDialog>
#include <cstdio>

#include "window/main_window.hpp"

int main(int argc, char** argv) {
  using namespace knell::studio;
  const QApplication application{argc, argv};
  QApplication::setApplicationName("knell-studio");
  QCommandLineParser parser;
  parser.setApplicationDescription("Design a game's sounds by ear, and hear every file in its folder.");
  parser.addHelpOption();
  parser.addPositionalArgument("FOLDER", "The game's sound folder, or a sound or scene in it.");
  if (!parser.parse(QApplication::arguments()) || parser.positionalArguments().size() > 1) {
    std::fprintf(stderr, "Usage: knell-studio FOLDER. %s\n", qPrintable(parser.errorText()));
    return 2;
  }
  parser.process(application);

  QString path = parser.positionalArguments().value(0);
  if (path.isEmpty()) path = QFileDialog::getExistingDirectory(nullptr, "Choose the game's sound folder");
  if (path.isEmpty()) return 0;
  const QFileInfo given{path};
  const bool is_document = given.isFile() && (kind_of(path) == FileKind::sound || kind_of(path) == FileKind::scene);
  if (!given.isDir() && !is_document) {
    std::fprintf(stderr, "%s: not a folder, a sound file or a scene\n", qPrintable(path));
    return 1;
  }
  MainWindow window{is_document ? given.canonicalPath() : path};
  if (is_document) window.open(given.canonicalFilePath());
  window.show();
  const int status = QApplication::exec();
  const knell::Status recorded = window.workspace().preview().device().finish_recording();
  if (!recorded) std::fprintf(stderr, "%s\n", recorded.error().message.c_str());
  return recorded ? status : 1;
}
