#include "mix/mix_names.hpp"

#include <algorithm>
#include <map>

#include "files/dialogs.hpp"
#include "files/file_operations.hpp"
#include "knell/internal/text.hpp"
#include "knell/mix_file.hpp"

namespace knell::studio {
namespace {

bool stands_for(const MixName& name, const std::string& written) {
  return name.kind == MixName::bus ? category_named(written).is_within(Category{name.text})
                                   : equal_ignoring_case(written, name.text);
}

bool holds_bus(const Place& place) {
  const std::string key = snake_case(place.key());
  if (key != "pause" && key != "resume") return key == "category" || key == "by";
  // A timeline looks among the scene's own names first.
  const auto has_the_name = [&place](const Place& emitter) { return emitter["name"].text() == place.text(); };
  return !place.root()["sounds"][place.text().toStdString()] &&
         std::ranges::none_of(place.root()["emitters"].children(), has_the_name);
}

bool holds_material(const Place& place) {
  const std::string key = snake_case(place.key());
  // In a sound these may be a bare material, and in a material they are recordings.
  if (key == "impact" || key == "footstep" || key == "break")
    return snake_case(place.parent().parent().key()) != "materials";
  return key == "material" || key == "base" || key == "ground" || snake_case(place.parent().key()) == "materials";
}

void find_places_naming(const Place& place, const MixName& name, std::vector<Place>& found) {
  for (const Place& child : place.children()) find_places_naming(child, name, found);
  const std::string* text = place.as<std::string>();
  if (text && stands_for(name, *text) && (name.kind == MixName::bus ? holds_bus(place) : holds_material(place)))
    found.push_back(place);
}

/// A mix's own entries, or a scene's changes to one of its materials.
std::vector<Place> entries_named(Document& document, const MixName& name) {
  std::vector<Place> entries = Place{document}[name.kind == MixName::bus ? "categories" : "materials"].children();
  std::erase_if(entries, [&name](const Place& entry) { return entry.index() || !stands_for(name, entry.key()); });
  return entries;
}

/// The files that go by a mix: the scenes that name it, and the sounds that have no nearer one.
class MixReach {
 public:
  explicit MixReach(QString mix) : mix_(std::move(mix)) {}

  bool includes(const QString& file, const QByteArray& text) {
    if (kind_of(file) != FileKind::sound) return references_in(text, file).contains(mix_);
    const auto [known, is_new] = folders_.try_emplace(folder_of(file));
    if (is_new) {
      const Result<std::filesystem::path> nearest = nearest_mix_file(to_path(known->first));
      known->second = nearest && path_to_qt(*nearest) == mix_;
    }
    return known->second;
  }

 private:
  QString mix_;
  std::map<QString, bool> folders_;
};

}  // namespace

std::vector<Place> places_naming(Document& document, const MixName& name) {
  std::vector<Place> found;
  find_places_naming(Place{document}, name, found);
  return found;
}

QStringList files_naming(const Workspace& workspace, const Document& mix, const MixName& name) {
  MixReach reach{mix.path()};
  const QString word = to_qt(name.text).section('/', -1);
  QStringList files;
  for (const QString& file : documents_on_disk(workspace)) {
    const QByteArray text = present_text(workspace, file);
    // Only an escape can hide a name, so most files need no parsing.
    if (!text.contains('\\') && !QString::fromUtf8(text).contains(word, Qt::CaseInsensitive)) continue;
    Document document{file, text};
    const bool names_it = !places_naming(document, name).empty() || !entries_named(document, name).empty();
    if (names_it && reach.includes(file, text)) files << file;
  }
  return files;
}

QByteArray with_name_changed(const QByteArray& text, const MixName& name, const std::string& to) {
  const auto changed = [&](const std::string& written) {
    return name.kind == MixName::bus ? to + std::string{category_named(written).name().substr(name.text.size())} : to;
  };
  Document document{{}, text};
  for (const Place& place : places_naming(document, name)) place.set(changed(place.text().toStdString()));
  for (const Place& entry : entries_named(document, name)) entry.rename(changed(entry.key()));
  document.commit({});
  return document.text();
}

void change_name(Workspace& workspace, Document& mix, const MixName& name, const std::string& to) {
  // Undo must leave alone the files that had the new name all along.
  const QStringList spared = files_naming(workspace, mix, {name.kind, to});
  const FileChange change = [&workspace, &mix, name, to, spared](bool forward) {
    const MixName from{name.kind, forward ? name.text : to};
    const QStringList users = files_naming(workspace, mix, from);
    QStringList files = QStringList{mix.path()} + users;
    // An open file may hold the name only on disk, or in its history.
    for (const Document* open : workspace.documents()) {
      if (!files.contains(open->path()) && MixReach{mix.path()}.includes(open->path(), open->text()))
        files << open->path();
    }
    const auto rewrite = [from, into = forward ? to : name.text](const QByteArray& text) {
      return with_name_changed(text, from, into);
    };
    for (const QString& file : files) {
      if (forward || !spared.contains(file)) rewrite_file(workspace, file, rewrite);
    }
    if (forward && !users.empty()) workspace.inform(QObject::tr("Mended %1").arg(files_text(users)));
    emit workspace.saved(mix.path());
    emit workspace.files_changed();
  };
  change(true);
  record(mix.history(), QObject::tr("Rename %1").arg(to_qt(name.text)), change);
}

}  // namespace knell::studio
