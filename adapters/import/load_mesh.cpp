#include <algorithm>
#include <string_view>

#include "../mesh/boxes.hpp"
#include "knell/data.hpp"
#include "knell/text.hpp"
#include "level.hpp"

namespace knell {
namespace importing {
namespace {

constexpr std::size_t largest_level_bytes = std::size_t{1} << 30U;

std::optional<Material> material_named(std::string_view name, const MeshOptions& options, const MaterialTable& table) {
  if (const auto exact = options.materials.find(std::string{name}); exact != options.materials.end()) {
    return exact->second;
  }
  for (const auto& [listed, material] : options.materials) {
    if (equal_ignoring_case(listed, name)) return material;
  }
  // Modelling tools call a missing material "default" too.
  const Material guessed = table.guess(name).value_or(Material::standard);
  return guessed == Material::standard ? options.material : guessed;
}

std::vector<MeshTriangle> triangles_of(const std::filesystem::path& path, std::string_view bytes,
                                       const MeshOptions& options) {
  if (!std::isfinite(options.scale) || options.scale <= 0) refuse("the scale must be above 0");
  const MaterialTable built_in;
  std::map<std::string, std::optional<Material>, std::less<>> known;
  const MaterialOf material_of = [&](std::string_view name) {
    if (const auto found = known.find(name); found != known.end()) return found->second;
    return known[std::string{name}] = material_named(name, options, options.table ? *options.table : built_in);
  };
  const auto ends_in = [&](std::string_view ending) { return ends_with_ignoring_case(to_utf8(path), ending); };
  if (!ends_in(".obj") && !ends_in(".gltf") && !ends_in(".glb")) refuse("a level must be an .obj, .gltf or .glb file");
  bytes = without_byte_order_mark(bytes);
  std::vector<MeshTriangle> triangles =
      ends_in(".obj") ? obj_triangles(bytes, material_of) : gltf_triangles(bytes, path.parent_path(), material_of);
  if (triangles.empty()) refuse("it holds no triangles");

  const Space file_space{.up = options.up, .metres_per_unit = options.scale};
  for (MeshTriangle& triangle : triangles) {
    for (Vec3& corner : triangle.corners) {
      corner = file_space.to_engine(corner);
      if (!within_mesh_range(corner)) refuse("a vertex is not a finite number");
    }
  }
  return triangles;
}

}  // namespace
}  // namespace importing

Result<MeshShape> load_mesh(const std::filesystem::path& path, const MeshOptions& options) try {
  const Result<std::string> bytes = read_file(path, importing::largest_level_bytes);
  if (!bytes) return bytes.error();
  return MeshShape{.triangles = importing::triangles_of(path, *bytes, options)};
} catch (const Error& error) {
  return Error{to_utf8(path) + ": " + error.message};
}

}  // namespace knell
