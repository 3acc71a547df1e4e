#pragma once

#include <QString>

#include "document/place.hpp"
#include "scene/survey.hpp"
#include "window/workspace.hpp"

class QWidget;

namespace knell::studio {

/// The inspector's rows for one part of a scene.
QWidget* part_form(Workspace& workspace, const Place& part);
/// The rows that give a material to each of a mesh's own names.
QWidget* mesh_names_form(Workspace& workspace, const Place& mesh, const MeshNames& names);
/// Differs whenever those forms have to be built anew.
QString part_form_shape(const Place& part);

}  // namespace knell::studio
