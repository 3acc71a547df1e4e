#pragma once

#include <QStringList>

#include "audio/recipe.hpp"
#include "window/workspace.hpp"

class QWidget;

/// Both ask for a folder, a format and what to write, then work in the background with progress, and report to the
/// output panel. They replace only earlier exports that nothing in the project uses.
namespace knell::studio {

/// `offered` is its path if it goes beside its sound.
void export_one(Workspace& workspace, QWidget* parent, const QString& offered, const SoundRecipe& recipe);
/// These sound and audio files, and the sound files in and under these folders, with their unsaved edits.
void export_files(Workspace& workspace, QWidget* parent, const QStringList& paths);

}  // namespace knell::studio
