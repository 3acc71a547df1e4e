#pragma once

#include <assimp/Importer.hpp>
#include <filesystem>

#include "knell/result.hpp"

namespace knell::animation {

/// Reads a BVH or glTF file into `importer`. The error does not name the file.
Status import_animation(const std::filesystem::path& file, Assimp::Importer& importer);

}  // namespace knell::animation
