#pragma once

#include "window/workspace.hpp"

class QWidget;

namespace knell::studio {

/// Applies the remembered theme, preview volume and output.
void apply_preferences(Workspace& workspace);
/// A dialog whose changes apply, and are remembered, at once.
void edit_preferences(Workspace& workspace, QWidget* parent);

}  // namespace knell::studio
