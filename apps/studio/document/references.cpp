#include "document/references.hpp"

#include <QDir>

#include "document/document.hpp"
#include "document/place.hpp"

namespace knell::studio {
namespace {

/// False for text that only happens to read like a file's name.
bool may_hold_path(const Place& place) {
  if (place.parent() == place.root()["sounds"]) return true;
  const std::string key = snake_case(place.key());
  if (key == "sound") return !place.root()["sounds"][place.text().toStdString()];
  return key != "name" && key != "caption";
}

void mend_paths_under(const Place& place, const Renaming& renaming) {
  for (const Place& child : place.children()) mend_paths_under(child, renaming);
  const QString written = place.text().replace('\\', '/');
  if (suffix_of(written).isEmpty() || !may_hold_path(place)) return;
  const QString file = place.document().path();
  const QString target = renaming.applied_to(QDir::cleanPath(QDir{folder_of(file)}.filePath(written)));
  const QDir new_folder{folder_of(renaming.applied_to(file))};
  if (QDir::cleanPath(new_folder.filePath(written)) == target) return;
  place.set((QDir::isAbsolutePath(written) ? target : new_folder.relativeFilePath(target)).toStdString());
}

}  // namespace

QString Renaming::applied_to(const QString& path) const {
  return is_within(path, from) ? to + path.mid(from.size()) : path;
}

QByteArray mend_references(const QByteArray& text, const QString& file, const Renaming& renaming) {
  // Only an escape can hide the name, so most files need no parsing.
  if (!text.contains(name_of_file(renaming.from).toUtf8()) && !text.contains('\\')) return text;
  Document document{file, text};
  mend_paths_under(Place{document}, renaming);
  document.commit({});
  return document.text();
}

}  // namespace knell::studio
