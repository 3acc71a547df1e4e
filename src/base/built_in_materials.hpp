#pragma once

#include <vector>

#include "knell/material.hpp"

namespace knell {

/// In the order of `Material`.
std::vector<MaterialDesc> built_in_materials();
/// Any other id gives the default material.
const MaterialDesc& built_in_material(Material id);

}  // namespace knell
