#pragma once

#include "widgets/form.hpp"

namespace knell::studio {

/// Buttons that play a material hit, walked on, rolled and broken, with the shape to hear it in. `name` is asked at
/// each press, and looked up among the document's materials.
QWidget* material_audition(Workspace& workspace, Document& document, const std::function<std::string()>& name);
/// For an entry of a mix's or a scene's `materials`, which may not be there yet.
void add_material_rows(Form& form, const Place& material);

}  // namespace knell::studio
