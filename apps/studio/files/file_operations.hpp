#pragma once

#include <QStringList>
#include <functional>
#include <map>
#include <optional>

#include "document/references.hpp"
#include "knell/zzfx.hpp"
#include "window/workspace.hpp"

/// Changes to the project's files. Each is on disk at once, is one entry in the files' history, reports its own
/// failure, and overwrites no file. Undoing the making of a file moves it to the trash.
namespace knell::studio {

// These make a file under a free name, and open it.

/// The file follows the sound's name until the user renames or closes it.
void create_sound(Workspace& workspace, const QString& folder, std::optional<ZzfxPreset> preset = {});
void create_scene(Workspace& workspace, const QString& folder);
/// Opens the project's mix, and makes one if there is none.
void open_mixer(Workspace& workspace);
/// `key` is "variations" or "layers". It goes beside the first file.
void create_from(Workspace& workspace, const QStringList& files, std::string_view key, const QString& name);
/// Opens the sound file that holds an audio file's settings, and makes one if there is none.
void edit_audio_settings(Workspace& workspace, const QString& audio_file);

void create_folder(Workspace& workspace, const QString& parent, const QString& name);
void duplicate_files(Workspace& workspace, const QStringList& files);
/// Copies what lies outside the project into `folder`. Returns where in the project each now is.
QStringList import_files(Workspace& workspace, const QStringList& paths, const QString& folder);

// These mend every sound, scene and mix that refers to what moves, on disk and in open files.

/// A file keeps its suffix.
void rename_file(Workspace& workspace, const QString& path, const QString& name);
void move_files(Workspace& workspace, const QStringList& paths, const QString& folder);
/// Makes no entry in the history. Returns what did move.
Renaming move_and_mend(Workspace& workspace, const Renaming& wanted);

void move_to_trash(Workspace& workspace, const QStringList& paths);

/// A sound file itself, or the one that holds an audio file's settings, which may not be there yet.
QString settings_file_of(const QString& file);
/// The file that a game's library plays for it: a recording goes by its settings, if it has any.
QString file_played_for(const QString& file);
/// The project's sounds, scenes and mixes.
QStringList documents_on_disk(const Workspace& workspace);
/// An open file's with its unsaved edits, and any other's from the disk. Empty if it cannot be read.
QByteArray present_text(const Workspace& workspace, const QString& file);
/// Gives sound and audio files each their value of a setting; null leaves it out. If one would no longer load, none
/// changes.
void set_in_files(Workspace& workspace, const std::map<QString, Json>& values, const std::string& key,
                  const QString& label);
/// Changes a file on disk and, apart from that, any unsaved edits to it. Makes no entry in any history.
void rewrite_file(Workspace& workspace, const QString& file, const Document::Rewrite& rewrite);
/// Does a change to files again, or with `false` takes it back.
using FileChange = std::function<void(bool forward)>;
/// For a change that has just been made.
void record(QUndoStack& history, const QString& label, FileChange change);
/// For each file that the project's sounds, scenes and mixes name, those that name it.
std::multimap<QString, QString> users_of_files(const Workspace& workspace);

}  // namespace knell::studio
