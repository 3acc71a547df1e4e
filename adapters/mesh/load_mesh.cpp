#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <fstream>
#include <string_view>
#include <system_error>

#include "../gltf/import_gltf.hpp"
#include "boxes.hpp"
#include "knell/text.hpp"
#include "plain_obj.hpp"

namespace knell {
namespace {

constexpr std::uintmax_t largest_level_bytes = std::uintmax_t{1} << 30U;
/// A small file can place one mesh a great many times.
constexpr std::size_t most_level_triangles = 50'000'000;
/// Assimp would pass over these, and give a level of the wrong shape.
constexpr std::array<std::string_view, 4> extensions_that_change_shapes{
    "KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_meshopt_compression"};

std::string level_path_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

bool is_level_file(const std::filesystem::path& path) {
  const std::string extension = level_path_text(path.extension());
  return std::ranges::any_of(std::array{".obj", ".gltf", ".glb"},
                             [&](const char* known) { return equal_ignoring_case(extension, known); });
}

Material material_named(std::string_view name, const MeshOptions& options, const MaterialTable& table) {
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

struct PlacedMesh {
  const aiMesh* mesh;
  aiMatrix4x4 to_level;
};

/// Assimp's own step for this takes time in proportion to nodes times materials, and trips over cameras and lights.
void place_meshes(const aiScene& scene, const aiNode& node, const aiMatrix4x4& parent,
                  std::vector<PlacedMesh>& placed) {
  const aiMatrix4x4 to_level = parent * node.mTransformation;
  for (const unsigned mesh : std::span{node.mMeshes, node.mNumMeshes}) {
    if (mesh < scene.mNumMeshes && placed.size() <= most_level_triangles)
      placed.push_back({scene.mMeshes[mesh], to_level});
  }
  for (const aiNode* child : std::span{node.mChildren, node.mNumChildren})
    place_meshes(scene, *child, to_level, placed);
}

Status append_triangles(const PlacedMesh& placed, Material material, const MeshOptions& options, MeshShape& shape) {
  const Space file_space{.up = options.up, .metres_per_unit = options.scale};
  const aiMesh& mesh = *placed.mesh;
  for (const aiFace& face : std::span{mesh.mFaces, mesh.mNumFaces}) {
    if (face.mNumIndices != 3) continue;
    MeshTriangle& triangle = shape.triangles.emplace_back();
    triangle.material = material;
    for (std::size_t i = 0; i < 3; ++i) {
      if (face.mIndices[i] >= mesh.mNumVertices) return Error{"a face has a vertex that does not exist"};
      const aiVector3D corner = placed.to_level * mesh.mVertices[face.mIndices[i]];
      triangle.corners[i] = file_space.to_engine({corner.x, corner.y, corner.z});
      if (!within_mesh_range(triangle.corners[i])) return Error{"a vertex is not a finite number"};
    }
  }
  return {};
}

Result<MeshShape> shape_of(const aiScene& scene, const MeshOptions& options) {
  std::vector<PlacedMesh> placed;
  if (scene.mRootNode != nullptr) place_meshes(scene, *scene.mRootNode, {}, placed);
  std::uint64_t faces = 0;
  for (const PlacedMesh& each : placed) faces += std::max(each.mesh->mNumFaces, 1U);
  if (faces > most_level_triangles) return Error{"it has more than the limit of 50 million triangles"};

  const MaterialTable built_in;
  std::vector<Material> materials(scene.mNumMaterials);
  std::ranges::transform(std::span{scene.mMaterials, scene.mNumMaterials}, materials.begin(), [&](aiMaterial* each) {
    return material_named(each->GetName().C_Str(), options, options.table ? *options.table : built_in);
  });
  MeshShape shape;
  shape.triangles.reserve(static_cast<std::size_t>(faces));
  for (const PlacedMesh& each : placed) {
    const unsigned index = each.mesh->mMaterialIndex;
    const Status status =
        append_triangles(each, index < materials.size() ? materials[index] : options.material, options, shape);
    if (!status) return status.error();
  }
  if (shape.triangles.empty()) return Error{"it holds no triangles"};
  return shape;
}

/// Assimp's check of the whole scene is left out, since it refuses a level for two lamps of one name.
Status import_level(Assimp::Importer& importer, const std::filesystem::path& path, std::size_t size) {
  std::string bytes(size, '\0');
  if (!std::ifstream{path, std::ios::binary}.read(bytes.data(), static_cast<std::streamsize>(size))) {
    return Error{"it cannot be read"};
  }
  if (!equal_ignoring_case(level_path_text(path.extension()), ".obj")) {
    return gltf::import_file(level_path_text(path), bytes, extensions_that_change_shapes, importer);
  }
  const Result<std::string> plain = plain_obj(std::exchange(bytes, {}));
  if (!plain) return plain.error();
  importer.ReadFileFromMemory(plain->data(), plain->size(), aiProcess_Triangulate, "obj");
  return {};
}

}  // namespace

Result<MeshShape> load_mesh(const std::filesystem::path& path, const MeshOptions& options) {
  const std::string name = level_path_text(path);
  const auto failure = [&](std::string cause) {
    std::ranges::replace(cause, '\n', ' ');
    return Error{name + ": " + cause};
  };
  if (!std::isfinite(options.scale) || options.scale <= 0) return failure("the scale must be above 0");
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    return failure(error ? error.message() : "not a file");
  }
  if (!is_level_file(path)) return failure("a level must be an .obj, .gltf or .glb file");
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (no_size) return failure(no_size.message());
  if (size > largest_level_bytes) return failure("is larger than the limit of 1 GiB");

  Assimp::Importer importer;
  if (const Status read = import_level(importer, path, static_cast<std::size_t>(size)); !read)
    return failure(read.error().message);
  if (importer.GetScene() == nullptr) return failure(importer.GetErrorString());
  Result<MeshShape> shape = shape_of(*importer.GetScene(), options);
  if (!shape) return failure(shape.error().message);
  return shape;
}

}  // namespace knell
