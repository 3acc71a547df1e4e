#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "knell/material.hpp"

namespace knell {

/// A level file's own material names, each with what `load_mesh` makes of it unaided: the standard material if it says
/// nothing, and none for an invisible brush. Empty if the file cannot be read. Part of knell::import.
std::map<std::string, std::optional<Material>, std::less<>> mesh_material_names(const std::filesystem::path& path,
                                                                                const MaterialTable& table);

}  // namespace knell
