#include <algorithm>
#include <string_view>

#include "../mesh/boxes.hpp"
#include "knell/data.hpp"
#include "knell/internal/mesh_names.hpp"
#include "knell/internal/text.hpp"
#include "level.hpp"

namespace knell {
namespace importing {
namespace {

constexpr std::size_t largest_level_bytes = std::size_t{1} << 30U;

/// Whether it is what Quake's, Source's, Radiant's or TrenchBroom's tools call a brush that no player sees:
/// "sky1", "common/clip", "TOOLS/TOOLSTRIGGER" or "hint.001", but not "Skylight" or "sky_tiles".
bool is_invisible_brush(std::string_view full_name, const MaterialTable& table) {
  constexpr std::string_view brushes =
      " sky skybox skybox2d skyfog skydome clip playerclip monsterclip npcclip botclip weapclip grenadeclip fullclip "
      "controlclip full_clip trigger aaatrigger skip waterskip slimeskip lavaskip hint hintskip origin nodraw "
      "nodrawnonsolid caulk invisible invisibleladder areaportal clusterportal antiportal occluder donotenter nodrop "
      "lightgrid blocklight block_los blockbullets ";
  std::string path{full_name};
  std::ranges::transform(path, path.begin(), [](char letter) { return letter == '\\' ? '/' : lower_case(letter); });
  std::string name = path.substr(path.rfind('/') + 1);
  name.erase(std::min(name.find('.'), name.size()));
  name.erase(name.find_last_not_of("0123456789_") + 1);
  if (const std::size_t tools = name.rfind("tools"); tools != std::string::npos) {
    name.erase(0, tools + 5);
    if (name == "fog") return true;
  }
  if (name.find(' ') == std::string::npos && brushes.find(' ' + name + ' ') != std::string_view::npos) return true;
  return (name.starts_with("sky_") || ('/' + path).find("/skies/") != std::string::npos) && !table.guess(name);
}

std::optional<Material> material_named(std::string_view name, const MeshOptions& options, const MaterialTable& table) {
  const auto is_it = [&](const std::string& listed) { return equal_ignoring_case(listed, name); };
  if (std::ranges::any_of(options.left_out, is_it)) return std::nullopt;
  if (const auto exact = options.materials.find(std::string{name}); exact != options.materials.end()) {
    return exact->second;
  }
  for (const auto& [listed, material] : options.materials) {
    if (is_it(listed)) return material;
  }
  if (!table.find(name) && is_invisible_brush(name, table)) return std::nullopt;
  // In a level these are nearly always a tree's, not the ground that knell calls so.
  if (equal_ignoring_case(name, "leaves")) return Material::foliage;
  // Modelling tools call a missing material "default" too.
  const Material guessed = table.guess(name).value_or(Material::standard);
  return guessed == Material::standard ? options.material : guessed;
}

std::vector<MeshTriangle> triangles_of(const std::filesystem::path& path, std::string_view bytes,
                                       const MeshOptions& options,
                                       std::map<std::string, std::optional<Material>, std::less<>>& known) {
  if (!std::isfinite(options.scale) || options.scale <= 0) refuse("the scale must be above 0");
  const MaterialTable built_in;
  const MaterialOf material_of = [&](std::string_view name) {
    if (const auto found = known.find(name); found != known.end()) return found->second;
    return known[std::string{name}] = material_named(name, options, options.table ? *options.table : built_in);
  };
  if (!is_level_file_name(path)) refuse("a level must be an .obj, .gltf or .glb file");
  bytes = without_byte_order_mark(bytes);
  std::vector<MeshTriangle> triangles = ends_with_ignoring_case(to_utf8(path), ".obj")
                                            ? obj_triangles(bytes, material_of)
                                            : gltf_triangles(bytes, path.parent_path(), material_of);
  const bool left_some_out = std::ranges::any_of(known, [](const auto& each) { return !each.second; });
  if (triangles.empty()) refuse(left_some_out ? "all of its materials are left out" : "it holds no triangles");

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

bool is_level_file_name(const std::filesystem::path& file) {
  return std::ranges::any_of(std::array{".obj", ".gltf", ".glb"},
                             [&](std::string_view ending) { return ends_with_ignoring_case(to_utf8(file), ending); });
}

Result<MeshShape> load_mesh(const std::filesystem::path& path, const MeshOptions& options) try {
  const Result<std::string> bytes = read_file(path, importing::largest_level_bytes);
  if (!bytes) return bytes.error();
  std::map<std::string, std::optional<Material>, std::less<>> names;
  return MeshShape{.triangles = importing::triangles_of(path, *bytes, options, names)};
} catch (const Error& error) {
  return Error{to_utf8(path) + ": " + error.message};
}

std::map<std::string, std::optional<Material>, std::less<>> mesh_material_names(const std::filesystem::path& path,
                                                                                const MaterialTable& table) try {
  std::map<std::string, std::optional<Material>, std::less<>> names;
  if (const Result<std::string> bytes = read_file(path, importing::largest_level_bytes))
    importing::triangles_of(path, *bytes, {.table = &table}, names);
  return names;
} catch (const Error&) {
  return {};
}

}  // namespace knell
