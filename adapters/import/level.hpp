#pragma once

#include <functional>
#include <optional>

#include "knell/mesh.hpp"
#include "reading.hpp"

namespace knell::importing {

/// What a material's name stands for. None leaves its faces out.
using MaterialOf = std::function<std::optional<Material>(std::string_view name)>;

/// In the file's own space.
std::vector<MeshTriangle> obj_triangles(std::string_view text, const MaterialOf& material_of);
/// The scene as it stands with no clip playing. `folder` holds the files that it names.
std::vector<MeshTriangle> gltf_triangles(std::string_view bytes, const std::filesystem::path& folder,
                                         const MaterialOf& material_of);

/// A small file can place one mesh a great many times.
inline void check_triangle_count(std::uint64_t count) {
  if (count > 50'000'000) refuse("it has more than the limit of 50 million triangles");
}

}  // namespace knell::importing
