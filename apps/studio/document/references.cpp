#include "document/references.hpp"

#include <QDir>
#include <functional>

#include "document/document.hpp"
#include "document/place.hpp"

namespace knell::studio {
namespace {

/// False for text that only happens to read like a file's name.
bool holds_path(const Place& place, const QString& written) {
  if (suffix_of(written).isEmpty() || written.contains(u"://")) return false;
  const std::string key = snake_case(place.key());
  const Place sounds = place.root()["sounds"];
  if (key == "file" || key == "mesh" || key == "hrtf" || place.key() == "$schema") return true;
  if (kind_of(written) == FileKind::other) return false;
  if (place.parent() == sounds) return true;
  return !sounds[written.toStdString()] && key != "name" && key != "caption" && key != "listen_for" &&
         place.parent().parent().key() != "timeline";
}

/// Gives each its text as written, and that made absolute.
void visit_paths(const Place& place, const std::function<void(const Place&, const QString&, const QString&)>& visit) {
  for (const Place& child : place.children()) visit_paths(child, visit);
  const QString written = place.text().replace('\\', '/');
  if (holds_path(place, written))
    visit(place, written, QDir::cleanPath(QDir{folder_of(place.document().path())}.filePath(written)));
}

}  // namespace

QString Renaming::applied_to(const QString& path) const {
  for (qsizetype end = path.size(); end > 0; end = path.lastIndexOf('/', end - 1)) {
    if (const auto move = moves.find(path.left(end)); move != moves.end()) return move->second + path.mid(end);
  }
  return path;
}

Renaming Renaming::reversed() const {
  Renaming back;
  for (const auto& [from, to] : moves) back.moves[to] = from;
  return back;
}

bool Renaming::is_mentioned_in(const QByteArray& text) const {
  const auto is_named = [&text](const auto& move) { return text.contains(name_of_file(move.first).toUtf8()); };
  // Only an escape can hide a name.
  return text.contains('\\') || std::ranges::any_of(moves, is_named);
}

bool Renaming::may_be_named_in(const QByteArray& text) const {
  constexpr std::size_t most_searches = 32;  // Beyond that, parsing is quicker.
  return moves.size() > most_searches || is_mentioned_in(text);
}

QByteArray mend_references(const QByteArray& text, const QString& file, const Renaming& renaming) {
  const QString moved = renaming.applied_to(file);
  if (moved == file && !renaming.may_be_named_in(text)) return text;
  Document document{file, text};
  const QDir folder{folder_of(moved)};
  visit_paths(Place{document}, [&](const Place& place, const QString& written, const QString& path) {
    const QString target = renaming.applied_to(path);
    if (QDir::cleanPath(folder.filePath(written)) == target) return;
    place.set((QDir::isAbsolutePath(written) ? target : folder.relativeFilePath(target)).toStdString());
  });
  document.commit({});
  return document.text();
}

QStringList references_in(const QByteArray& text, const QString& file) {
  Document document{file, text};
  QStringList paths;
  visit_paths(Place{document}, [&paths](const Place&, const QString&, const QString& path) { paths << path; });
  return paths;
}

}  // namespace knell::studio
