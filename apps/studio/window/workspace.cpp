#include "window/workspace.hpp"

#include <QDir>
#include <QRandomGenerator>
#include <QUrl>
#include <algorithm>

namespace knell::studio {

Workspace::Workspace(QString folder) : folder_(std::move(folder)), seeds_(QRandomGenerator::global()->generate64()) {
  connect(&preview_, &Preview::logged, this, &Workspace::logged);
}

QString Workspace::shown_path(const QString& path) const {
  return QDir::toNativeSeparators(QDir{folder_}.relativeFilePath(path));
}

QString Workspace::own_key(const QString& name) const {
  return name + '/' + QString::fromLatin1(QUrl::toPercentEncoding(folder_));
}

Document* Workspace::document(const QString& path) const {
  const std::vector<Document*> open = documents();
  const auto found = std::ranges::find(open, path, &Document::path);
  return found == open.end() ? nullptr : *found;
}

bool Workspace::auto_play() const { return settings_.value("auto_play", true).toBool(); }

void Workspace::set_auto_play(bool on) {
  if (on == auto_play()) return;
  settings_.setValue("auto_play", on);
  emit auto_play_changed(on);
}

}  // namespace knell::studio
