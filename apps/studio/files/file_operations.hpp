#pragma once

#include <QString>
#include <optional>

#include "document/references.hpp"
#include "knell/zzfx.hpp"
#include "window/workspace.hpp"

/// Changes to the project's files. Each reports its own failure, and none overwrites a file.
namespace knell::studio {

/// These make a file under a free name in `folder`, and open it.
void create_sound(Workspace& workspace, const QString& folder, std::optional<ZzfxPreset> preset = {});
void create_scene(Workspace& workspace, const QString& folder);
/// Opens the sound file that holds an audio file's settings, and makes one if there is none.
void edit_audio_settings(Workspace& workspace, const QString& audio_file);

/// The new path, or an empty one.
QString create_folder(Workspace& workspace, const QString& parent, const QString& name);
QString duplicate_file(Workspace& workspace, const QString& file);
/// Keeps a file's suffix, and mends every sound and scene on disk that refers to it.
std::optional<Renaming> rename_and_mend(Workspace& workspace, const QString& path, const QString& name);
void move_to_trash(Workspace& workspace, const QString& path);

}  // namespace knell::studio
