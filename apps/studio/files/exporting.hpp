#pragma once

#include <QString>
#include <map>

#include "audio/recipe.hpp"
#include "window/workspace.hpp"

class QWidget;

/// Both ask what they must, then work in the background with progress, and report to the output panel.
namespace knell::studio {

void export_one(Workspace& workspace, QWidget* parent, const QString& offered, const SoundRecipe& recipe);
/// Writes a WAV beside each sound file in and under `folder`. `edited` stands in for what is on disk.
void export_folder(Workspace& workspace, QWidget* parent, const QString& folder,
                   const std::map<QString, SoundRecipe>& edited);

}  // namespace knell::studio
