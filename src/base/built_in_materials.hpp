#pragma once

#include <vector>

#include "knell/material.hpp"

namespace knell {

/// In the order of `Material`.
std::vector<MaterialDesc> built_in_materials();

}  // namespace knell
