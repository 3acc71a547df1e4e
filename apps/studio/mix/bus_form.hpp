#pragma once

#include "widgets/form.hpp"

namespace knell::studio {

/// A bus's filters, effects and ducking, from the table of a mix's numbers. `bus` is its place, which may be empty.
QWidget* bus_form(Workspace& workspace, const Place& bus, const std::vector<Category>& tree);
/// Differs when its form needs other rows.
QString bus_form_shape(const Place& bus);

}  // namespace knell::studio
