#include "files/file_operations.hpp"

#include <QDir>
#include <QFile>

#include "files/dialogs.hpp"
#include "files/folder_index.hpp"
#include "knell/internal/json.hpp"
#include "knell/scene.hpp"

namespace knell::studio {
namespace {

void open_if_made(Workspace& workspace, const QString& path, const Status& made) {
  if (!workspace.check(made)) return;
  emit workspace.files_changed();
  emit workspace.open_requested(path);
}

/// Tells the file panel, or else the user.
bool announce(Workspace& workspace, bool done, const QString& path, const QString& failure) {
  if (done) {
    emit workspace.files_changed();
  } else {
    workspace.complain(workspace.shown_path(path) + ": " + failure);
  }
  return done;
}

bool check_name(Workspace& workspace, const QString& name) {
  const bool usable = !name.isEmpty() && file_stem_for(name) == name;
  if (!usable)
    workspace.complain(QObject::tr(R"("%1": a name cannot start with a dot or hold / \ : * ? " < > |)").arg(name));
  return usable;
}

/// `file` is where it is now.
void mend_file(Workspace& workspace, const QString& file, const Renaming& renaming) {
  const Result<QByteArray> text = Document::read(file);
  if (!workspace.check(text)) return;
  const QString before = Renaming{renaming.to, renaming.from}.applied_to(file);
  if (const QByteArray mended = mend_references(*text, before, renaming); mended != *text) {
    if (workspace.check(write_file(to_path(file), view_of(mended)))) {
      workspace.inform(QObject::tr("Mended %1").arg(workspace.shown_path(file)));
    }
  } else if (text->contains(name_of_file(renaming.from).toUtf8())) {
    workspace.check(parse_json(view_of(*text), "Not mended: " + workspace.shown_path(file).toStdString()));
  }
}

}  // namespace

void create_sound(Workspace& workspace, const QString& folder, std::optional<ZzfxPreset> preset) {
  const QString stem = preset ? to_qt(zzfx_preset_names[static_cast<std::size_t>(*preset)]) : "sound";
  const QString path = unused_path(folder, stem, sound_suffix);
  const SoundDesc desc{.source = preset ? zzfx_preset(*preset, workspace.next_seed()) : ZzfxParams{}};
  open_if_made(workspace, path, save_sound_desc(desc, to_path(path)));
  if (preset && workspace.auto_play()) workspace.preview().play(path, make_sound(desc));
}

void create_scene(Workspace& workspace, const QString& folder) {
  const QString path = unused_path(folder, "scene", scene_suffix);
  Json floor;
  floor.add("name", "floor")
      .add("box", Json{}.add("min", Vec3{-10, -0.2F, -10}).add("max", Vec3{10, 0, 10}))
      .add("material", "stone");
  Json scene;
  scene.add("format", scene_file_format)
      .add("geometry", Json::Array(1, floor))
      .add("listener", Json{}.add("position", Vec3{0, 1.7F, 3}));
  open_if_made(workspace, path, write_file(to_path(path), write_json(scene)));
}

void edit_audio_settings(Workspace& workspace, const QString& audio_file) {
  const QString folder = folder_of(audio_file), twin = folder + '/' + stem_of(audio_file) + sound_suffix;
  const FileSource source{.path = to_path(name_of_file(audio_file)), .folder = to_path(folder)};
  const Result<SoundDesc> existing = load_sound_desc(twin.toStdString());
  const FileSource* used = existing ? std::get_if<FileSource>(&existing->source) : nullptr;
  if (used && used->path == source.path) {
    emit workspace.open_requested(twin);
    return;
  }
  const QString path = unused_path(folder, stem_of(audio_file), sound_suffix);
  open_if_made(workspace, path, save_sound_desc({.source = source}, to_path(path)));
}

QString create_folder(Workspace& workspace, const QString& parent, const QString& name) {
  const QString path = parent + '/' + name;
  const bool made =
      check_name(workspace, name) && announce(workspace, QDir{}.mkdir(path), path, QObject::tr("cannot be made"));
  return made ? path : QString{};
}

QString duplicate_file(Workspace& workspace, const QString& file) {
  const QString copy = unused_path(folder_of(file), stem_of(file), suffix_of(file));
  QFile original{file};
  const bool copied = original.copy(copy);
  return announce(workspace, copied, file, original.errorString()) ? copy : QString{};
}

std::optional<Renaming> rename_and_mend(Workspace& workspace, const QString& path, const QString& name) {
  const QString suffix =
      QFileInfo{path}.isDir() || name.endsWith(suffix_of(path), Qt::CaseInsensitive) ? "" : suffix_of(path);
  Renaming renaming{path, folder_of(path) + '/' + name + suffix};
  if (renaming.to == path || !check_name(workspace, name)) return {};
  QFile file{path};
  const bool renamed = file.rename(renaming.to);
  if (!announce(workspace, renamed, renaming.to, file.errorString())) return {};
  for (const FolderEntry& entry : scan_folder(workspace.folder())) {
    if (is_document(entry.kind)) mend_file(workspace, entry.path, renaming);
  }
  return renaming;
}

void move_to_trash(Workspace& workspace, const QString& path) {
  QFile file{path};
  const bool moved = file.moveToTrash();
  if (announce(workspace, moved, path,
               QObject::tr("cannot go to the trash, so it stays: %1").arg(file.errorString()))) {
    workspace.inform(QObject::tr("Moved %1 to the trash").arg(workspace.shown_path(path)));
  }
}

}  // namespace knell::studio
