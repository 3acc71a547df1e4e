#pragma once

#include <QString>

#include "document/place.hpp"
#include "scene/survey.hpp"
#include "window/workspace.hpp"

class QWidget;

namespace knell::studio {

/// The inspector's rows for one part of a scene.
QWidget* part_form(Workspace& workspace, const Place& part, const MeshNames& mesh_names);
/// Differs whenever that form has to be built anew.
QString part_form_shape(const Place& part);

}  // namespace knell::studio
