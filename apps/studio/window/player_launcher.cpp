#include "window/player_launcher.hpp"

#include <QCoreApplication>
#include <QStandardPaths>

namespace knell::studio {

PlayerLauncher::PlayerLauncher(Workspace& workspace) : workspace_(workspace) {
  process_.setProcessChannelMode(QProcess::ForwardedOutputChannel);
  process_.setReadChannel(QProcess::StandardError);
  QObject::connect(&process_, &QProcess::readyRead, &process_, [this] {
    while (process_.canReadLine())
      emit workspace_.logged(LogLevel::warning, QString::fromUtf8(process_.readLine()).trimmed());
  });
  QObject::connect(&process_, &QProcess::errorOccurred, &process_,
                   [this] { workspace_.complain("knell-player: " + process_.errorString()); });
  QObject::connect(&process_, &QProcess::finished, &process_, [this](int status) {
    if (status != 0) workspace_.complain(QObject::tr("knell-player ended with status %1").arg(status));
  });
}

void PlayerLauncher::run(const QString& scene_file) {
  close();
  const QString name = "knell-player",
                beside = QStandardPaths::findExecutable(name, {QCoreApplication::applicationDirPath()});
  workspace_.preview().stop();
  workspace_.inform(QObject::tr("Running %1").arg(workspace_.shown_path(scene_file)));
  process_.start(beside.isEmpty() ? name : beside, {scene_file});
}

void PlayerLauncher::close() {
  if (process_.state() == QProcess::NotRunning) return;
  const QSignalBlocker expected{process_};
  process_.terminate();
  if (process_.waitForFinished(1000)) return;
  process_.kill();
  process_.waitForFinished();
}

}  // namespace knell::studio
