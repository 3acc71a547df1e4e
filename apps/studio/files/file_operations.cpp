#include "files/file_operations.hpp"

#include <QDir>
#include <QFile>
#include <QMap>
#include <QTimer>
#include <memory>

#include "files/dialogs.hpp"
#include "files/folder_index.hpp"
#include "knell/internal/json.hpp"
#include "knell/mix_file.hpp"
#include "knell/scene.hpp"

namespace knell::studio {
namespace {

bool succeeded(Workspace& workspace, bool done, const QString& path, const QString& failure) {
  if (!done) workspace.complain(workspace.shown_path(path) + ": " + failure);
  return done;
}

bool check_name(Workspace& workspace, const QString& name) {
  const bool usable = !name.isEmpty() && file_stem_for(name) == name;
  if (!usable)
    workspace.complain(QObject::tr(R"("%1": a name cannot start with a dot or hold / \ : * ? " < > |)").arg(name));
  return usable;
}

/// Returns where in the trash each went.
Renaming put_in_trash(Workspace& workspace, const QStringList& paths) {
  Renaming trashed;
  for (const QString& path : paths) {
    if (!workspace.close_within(path)) break;
    QFile file{path};
    const bool moved = file.moveToTrash();
    if (succeeded(workspace, moved, path, QObject::tr("cannot go to the trash: %1").arg(file.errorString())))
      trashed.moves[path] = file.fileName();
  }
  emit workspace.files_changed();
  return trashed;
}

/// Forward takes `paths` out of the trash, where `trashed` says that they are, and backward puts them in.
FileChange presence_of(Workspace& workspace, const QStringList& paths, Renaming trashed = {}) {
  return [&workspace, paths, trashed = std::move(trashed)](bool forward) mutable {
    if (!forward) {
      QUndoStack* history = &workspace.file_history();
      trashed = put_in_trash(workspace, paths);
      // If nothing went, the history returns to where it stands now.
      if (trashed.moves.empty() && !paths.empty())
        QTimer::singleShot(0, history, [history, index = history->index()] { history->setIndex(index); });
      return;
    }
    for (const auto& [path, in_trash] : std::exchange(trashed.moves, {})) {
      if (succeeded(workspace, QFile::rename(in_trash, path), path, QObject::tr("cannot come back from the trash")))
        QFile::remove(folder_of(in_trash) + "/../info/" + name_of_file(in_trash) + ".trashinfo");
    }
    emit workspace.files_changed();
  };
}

void record_making(Workspace& workspace, const QString& verb, const QStringList& made) {
  if (made.empty()) return;
  record(workspace.file_history(), verb + ' ' + files_text(made), presence_of(workspace, made));
  emit workspace.files_changed();
  emit workspace.selection_requested(made);
}

bool make_and_open(Workspace& workspace, const QString& path, const Json& content) {
  if (!workspace.check(write_file(to_path(path), write_json(content)))) return false;
  record_making(workspace, QObject::tr("Make"), {path});
  emit workspace.open_requested(path);
  return true;
}

Json fresh_settings(const QString& audio_file) {
  return Json{}.add("format", sound_file_format).add("file", name_of_file(audio_file).toStdString());
}

/// Returns whether the file is different now.
bool rewrite_on_disk(Workspace& workspace, const QString& file, const Document::Rewrite& rewrite) {
  const Result<QByteArray> text = Document::read(file);
  if (!workspace.check(text)) return false;
  const QByteArray after = rewrite(*text);
  return after != *text && workspace.check(write_file(to_path(file), view_of(after)));
}

/// `renaming` is done already, or else tells what was copied to where.
void mend_on_disk(Workspace& workspace, const QStringList& files, const Renaming& renaming) {
  const Renaming back = renaming.reversed();
  QStringList mended;
  for (const QString& file : files) {
    const auto mend = [&](const QByteArray& text) {
      if (renaming.may_be_named_in(text)) {
        const auto parsed = parse_json(view_of(text), "Not mended: " + workspace.shown_path(file).toStdString());
        if (!parsed && renaming.is_mentioned_in(text)) workspace.check(parsed);
      }
      return mend_references(text, back.applied_to(file), renaming);
    };
    if (is_document(kind_of(file)) && rewrite_on_disk(workspace, file, mend)) mended << file;
  }
  if (!mended.empty()) workspace.inform(QObject::tr("Mended %1").arg(files_text(mended)));
}

void record_moving(Workspace& workspace, const QString& verb, const Renaming& wanted) {
  const Renaming done = move_and_mend(workspace, wanted);
  QStringList paths;
  for (const auto& move : done.moves) paths << move.first;
  if (paths.empty()) return;
  record(workspace.file_history(), verb + ' ' + files_text(paths),
         [&workspace, done](bool forward) { move_and_mend(workspace, forward ? done : done.reversed()); });
}

/// With all that a folder holds. Adds each new file to `copies`.
bool copy_whole(Workspace& workspace, const QString& from, const QString& to, QStringList& copies) {
  if (!QFileInfo{from}.isDir()) {
    QFile original{from};
    const bool copied = original.copy(to);
    if (copied) copies << to;
    return succeeded(workspace, copied, from, original.errorString());
  }
  if (!succeeded(workspace, !is_within(to, from) && QDir{}.mkdir(to), from, QObject::tr("cannot be copied to there")))
    return false;
  for (const QFileInfo& each : QDir{from}.entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot)) {
    if (!each.isDir() || !each.isSymLink()) copy_whole(workspace, each.filePath(), to + '/' + each.fileName(), copies);
  }
  return true;
}

/// Into `folder`, or with none beside the originals. Returns the copy of each.
Renaming copy_files(Workspace& workspace, const QString& verb, const QStringList& paths, const QString& folder) {
  Renaming copied;
  QStringList made, files;
  for (const QString& path : paths) {
    const QString suffix = QFileInfo{path}.isDir() ? QString{} : suffix_of(path);
    const QString copy =
        unused_path(folder.isEmpty() ? folder_of(path) : folder, name_of_file(path).chopped(suffix.size()), suffix);
    if (copy_whole(workspace, path, copy, files)) made << (copied.moves[path] = copy);
  }
  mend_on_disk(workspace, files, copied);
  record_making(workspace, verb, made);
  return copied;
}

/// `path` is kept up to date. Once the file is anywhere else, the user has chosen its name.
void keep_named_after_sound(Workspace& workspace, Document& document, const std::shared_ptr<QString>& path) {
  const auto follow = [&workspace, &document, path, first = stem_of(*path), last = stem_of(*path)]() mutable {
    const QString name = Place{document}["name"].text(), stem = name.isEmpty() ? first : file_stem_for(name);
    if (*path != document.path() || std::exchange(last, stem) == stem) return;
    move_and_mend(workspace, {{{*path, unused_path(folder_of(*path), stem, sound_suffix)}}});
    *path = document.path();
  };
  QObject::connect(&document, &Document::committed, &document, follow);
}

Document::Rewrite setter_of(const QString& file, const std::string& key, const Json& value) {
  return [=](const QByteArray& text) {
    Document document{file, text};
    Place{document}[key].set_unless(value, {});
    document.commit({});
    return document.text();
  };
}

/// A sound file that a recording has just gained does nothing for those that name the recording itself.
void name_users_of_recordings(Workspace& workspace, const std::map<QString, Json>& edited) {
  QStringList users;
  for (const auto& [file, user] : users_of_files(workspace)) {
    if (edited.contains(file) && kind_of(file) == FileKind::audio && user != settings_file_of(file))
      users << workspace.shown_path(user);
  }
  users.removeDuplicates();
  if (users.empty()) return;
  emit workspace.logged(LogLevel::warning, QObject::tr("Not changed, since they play the recordings themselves: %1")
                                               .arg(short_list(users).replace('\n', ", ")));
}

}  // namespace

void create_sound(Workspace& workspace, const QString& folder, std::optional<ZzfxPreset> preset) {
  const QString stem = preset ? to_qt(zzfx_preset_names[static_cast<std::size_t>(*preset)]) : "sound";
  const QString path = unused_path(folder, stem, sound_suffix);
  const SoundDesc desc{.source = preset ? zzfx_preset(*preset, workspace.next_seed()) : ZzfxParams{}};
  if (!workspace.check(save_sound_desc(desc, to_path(path)))) return;
  const auto named = std::make_shared<QString>(path);
  record(workspace.file_history(), QObject::tr("Make") + ' ' + name_of_file(path),
         [&workspace, named, presence = FileChange{}](bool forward) mutable {
           if (!forward) presence = presence_of(workspace, {*named});
           presence(forward);
         });
  emit workspace.files_changed();
  emit workspace.open_requested(path);
  if (Document* document = workspace.document(path)) keep_named_after_sound(workspace, *document, named);
  if (preset && workspace.auto_play()) workspace.preview().play(path, make_sound(desc));
}

void create_scene(Workspace& workspace, const QString& folder) {
  Json floor;
  floor.add("name", "ground")
      .add("box", Json{}.add("min", Vec3{-10, -0.2F, -10}).add("max", Vec3{10, 0, 10}))
      .add("material", "stone");
  Json scene;
  scene.add("format", scene_file_format);
  if (const auto mix = nearest_mix_file(to_path(folder)); mix && !mix->empty())
    scene.add("mix", QDir{folder}.relativeFilePath(path_to_qt(*mix)).toStdString());
  scene.add("geometry", Json::Array(1, floor)).add("listener", Json{}.add("position", Vec3{0, 1.7F, 3}));
  make_and_open(workspace, unused_path(folder, "scene", scene_suffix), scene);
}

void open_mixer(Workspace& workspace) {
  const Result<std::filesystem::path> found = nearest_mix_file(to_path(workspace.folder()));
  if (!workspace.check(found)) return;
  if (found->empty()) {
    make_and_open(workspace, workspace.folder() + "/game" + mix_suffix, Json{}.add("format", mix_file_format));
  } else {
    emit workspace.open_requested(path_to_qt(*found));
  }
}

void create_from(Workspace& workspace, const QStringList& files, std::string_view key, const QString& name) {
  if (!check_name(workspace, name)) return;
  const QDir folder{folder_of(files.front())};
  Json::Array parts;
  parts.reserve(static_cast<std::size_t>(files.size()));
  for (const QString& file : files) parts.emplace_back(folder.relativeFilePath(file).toStdString());
  const Json sound = Json{}.add("format", sound_file_format).add(key, parts);
  if (workspace.check(parse_sound_desc(write_json(sound), name.toStdString())))
    make_and_open(workspace, unused_path(folder.path(), name, sound_suffix), sound);
}

QString settings_file_of(const QString& file) {
  if (kind_of(file) != FileKind::audio) return file;
  const QString stem = file.chopped(suffix_of(file).size());
  for (int number = 1;; ++number) {
    QString twin = (number == 1 ? stem : stem + '-' + QString::number(number)) + sound_suffix;
    const Result<SoundDesc> existing = load_sound_desc(twin.toStdString());
    const FileSource* used = existing ? std::get_if<FileSource>(&existing->source) : nullptr;
    if (!QFileInfo::exists(twin) || (used && used->path == to_path(name_of_file(file)))) return twin;
  }
}

QString file_played_for(const QString& file) {
  const QString settings = settings_file_of(file);
  return QFileInfo::exists(settings) ? settings : file;
}

void edit_audio_settings(Workspace& workspace, const QString& audio_file) {
  if (const QString twin = settings_file_of(audio_file); QFileInfo::exists(twin)) {
    emit workspace.open_requested(twin);
  } else {
    make_and_open(workspace, twin, fresh_settings(audio_file));
  }
}

void create_folder(Workspace& workspace, const QString& parent, const QString& name) {
  const QString path = parent + '/' + name;
  if (check_name(workspace, name) && succeeded(workspace, QDir{}.mkdir(path), path, QObject::tr("cannot be made")))
    record_making(workspace, QObject::tr("Make"), {path});
}

void duplicate_files(Workspace& workspace, const QStringList& files) {
  copy_files(workspace, QObject::tr("Duplicate"), files, {});
}

QStringList import_files(Workspace& workspace, const QStringList& paths, const QString& folder) {
  QStringList outside, inside;
  for (const QString& path : paths) {
    const bool usable =
        QFileInfo{path}.isDir() || kind_of(path) != FileKind::other || is_level_file_name(to_path(path));
    if (!is_within(path, workspace.folder()) &&
        succeeded(workspace, usable, path, QObject::tr("not imported: knell plays WAV, FLAC, Ogg, Opus and MP3")))
      outside << path;
  }
  const Renaming copied = copy_files(workspace, QObject::tr("Import"), outside, folder);
  for (const QString& path : paths) {
    if (const QString now = copied.applied_to(path); is_within(now, workspace.folder())) inside << now;
  }
  if (!copied.moves.empty()) workspace.inform(QObject::tr("Imported %1").arg(files_text(inside)));
  return inside;
}

Renaming move_and_mend(Workspace& workspace, const Renaming& wanted) {
  Renaming done;
  QStringList arrived;
  for (const auto& [from, to] : wanted.moves) {
    if (from == to || done.applied_to(from) != from) continue;  // It went with its folder.
    QFile file{from};
    const bool moved = !is_within(to, from) && file.rename(to);
    if (succeeded(workspace, moved, to,
                  is_within(to, from) ? QObject::tr("a folder cannot go into itself") : file.errorString()))
      arrived << (done.moves[from] = to);
  }
  if (arrived.empty()) return done;
  mend_on_disk(workspace, documents_on_disk(workspace), done);
  for (Document* document : workspace.documents()) document->follow(done);
  emit workspace.renamed(done);
  emit workspace.files_changed();
  emit workspace.selection_requested(arrived);
  return done;
}

void rename_file(Workspace& workspace, const QString& path, const QString& name) {
  const QString suffix =
      QFileInfo{path}.isDir() || name.endsWith(suffix_of(path), Qt::CaseInsensitive) ? "" : suffix_of(path);
  if (check_name(workspace, name))
    record_moving(workspace, QObject::tr("Rename"), {{{path, folder_of(path) + '/' + name + suffix}}});
}

void move_files(Workspace& workspace, const QStringList& paths, const QString& folder) {
  Renaming wanted;
  for (const QString& path : paths) {
    if (path != folder) wanted.moves[path] = folder + '/' + name_of_file(path);
  }
  record_moving(workspace, QObject::tr("Move"), wanted);
}

void move_to_trash(Workspace& workspace, const QStringList& paths) {
  const Renaming trashed = put_in_trash(workspace, paths);
  QStringList gone;
  for (const auto& move : trashed.moves) gone << move.first;
  if (gone.empty()) return;
  workspace.inform(QObject::tr("Moved %1 to the trash").arg(files_text(gone)));
  record(workspace.file_history(), QObject::tr("Delete %1").arg(files_text(gone)),
         [presence = presence_of(workspace, gone, trashed)](bool forward) { presence(!forward); });
}

QStringList documents_on_disk(const Workspace& workspace) {
  QStringList files;
  for (const FolderEntry& entry : scan_folder(workspace.folder())) {
    if (is_document(entry.kind)) files << entry.path;
  }
  return files;
}

QByteArray present_text(const Workspace& workspace, const QString& file) {
  if (const Document* open = workspace.document(file)) return open->text();
  const Result<QByteArray> text = Document::read(file);
  return text ? *text : QByteArray{};
}

void set_in_files(Workspace& workspace, const std::map<QString, Json>& values, const std::string& key,
                  const QString& label) {
  std::map<QString, std::array<Document::Rewrite, 2>> rewrites;  // Back, and forward.
  std::map<QString, QByteArray> fresh;
  for (const auto& [source, value] : values) {
    const QString file = settings_file_of(source);
    const bool is_new = file != source && !QFileInfo::exists(file);
    Document now{
        file, is_new ? QByteArray::fromStdString(write_json(fresh_settings(source))) : present_text(workspace, file)};
    const Json* held = Place{now}[key].get();
    const Document::Rewrite set = setter_of(file, key, value);
    const QByteArray after = set(now.text());
    if (!workspace.check(parse_sound_desc(view_of(after), workspace.shown_path(file).toStdString()))) return;
    if (after == now.text()) continue;
    if (is_new) {
      fresh[file] = after;
    } else {
      rewrites[file] = {setter_of(file, key, held ? *held : Json{}), set};
    }
  }
  QStringList made;
  for (const auto& [file, text] : fresh) {
    if (workspace.check(write_file(to_path(file), view_of(text)))) made << file;
  }
  if (made.empty() && rewrites.empty()) return;
  const FileChange change = [&workspace, rewrites, presence = presence_of(workspace, made)](bool forward) {
    for (const auto& [file, ways] : rewrites) rewrite_file(workspace, file, ways[forward ? 1 : 0]);
    presence(forward);
  };
  change(true);
  if (!made.empty()) name_users_of_recordings(workspace, values);
  record(workspace.file_history(),
         QObject::tr("%1 of %2")
             .arg(label, files_text(made + QMap<QString, std::array<Document::Rewrite, 2>>{rewrites}.keys())),
         change);
}

void rewrite_file(Workspace& workspace, const QString& file, const Document::Rewrite& rewrite) {
  if (QFileInfo::exists(file)) rewrite_on_disk(workspace, file, rewrite);
  if (Document* open = workspace.document(file)) open->rewrite(rewrite);
}

void record(QUndoStack& history, const QString& label, FileChange change) {
  struct Entry : QUndoCommand {
    FileChange run;
    bool is_done = true;
    void go(bool forward) {
      if (std::exchange(is_done, forward) != forward) run(forward);
    }
    void undo() override { go(false); }
    void redo() override { go(true); }
  };
  auto* entry = new Entry;
  entry->setText(label);
  entry->run = std::move(change);
  history.push(entry);
}

std::multimap<QString, QString> users_of_files(const Workspace& workspace) {
  std::multimap<QString, QString> users;
  for (const QString& file : documents_on_disk(workspace)) {
    for (const QString& used : references_in(present_text(workspace, file), file)) users.emplace(used, file);
  }
  return users;
}

}  // namespace knell::studio
