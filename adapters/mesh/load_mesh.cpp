#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <fstream>
#include <string_view>
#include <system_error>

#include "boxes.hpp"
#include "knell/text.hpp"

namespace knell {
namespace {

constexpr std::uintmax_t largest_level_bytes = std::uintmax_t{1} << 30U;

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

void append_triangles(const aiMesh& mesh, Material material, const MeshOptions& options, MeshShape& shape) {
  const Space file_space{.up = options.up, .metres_per_unit = options.scale};
  for (const aiFace& face : std::span{mesh.mFaces, mesh.mNumFaces}) {
    if (face.mNumIndices != 3) continue;
    MeshTriangle& triangle = shape.triangles.emplace_back();
    triangle.material = material;
    for (std::size_t i = 0; i < 3; ++i) {
      const aiVector3D& corner = mesh.mVertices[face.mIndices[i]];
      triangle.corners[i] = file_space.to_engine({corner.x, corner.y, corner.z});
    }
  }
}

MeshShape shape_of(const aiScene& scene, const MeshOptions& options) {
  const MaterialTable built_in;
  MeshShape shape;
  for (const aiMesh* mesh : std::span{scene.mMeshes, scene.mNumMeshes}) {
    const aiString name = scene.mMaterials[mesh->mMaterialIndex]->GetName();
    const Material material = material_named(name.C_Str(), options, options.table ? *options.table : built_in);
    append_triangles(*mesh, material, options, shape);
  }
  return shape;
}

Status import_level(Assimp::Importer& importer, const std::filesystem::path& path) {
  constexpr unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices;
  std::ifstream file{path, std::ios::binary};
  if (!file || !equal_ignoring_case(level_path_text(path.extension()), ".obj")) {
    importer.ReadFile(level_path_text(path), steps);
    return {};
  }
  // Assimp passes over a line that is indented, without a word, which would shift every later vertex.
  std::string text = "\n";
  for (std::string line; std::getline(file >> std::ws, line);) text.append(line).push_back('\n');
  if (file.bad()) return Error{"it cannot be read to its end"};
  if (text.starts_with("\n\xEF\xBB\xBF")) text.erase(0, text.find_first_not_of(" \t", 4));
  importer.ReadFileFromMemory(text.data(), text.size(), steps, "obj");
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
  if (std::error_code no_size; std::filesystem::file_size(path, no_size) > largest_level_bytes && !no_size) {
    return failure("is larger than the limit of 1 GiB");
  }

  Assimp::Importer importer;
  if (const Status read = import_level(importer, path); !read) return failure(read.error().message);
  const aiScene* scene = importer.GetScene();
  if (scene == nullptr) return failure(importer.GetErrorString());
  MeshShape shape = shape_of(*scene, options);
  if (shape.triangles.empty()) return failure("it holds no triangles");
  for (const MeshTriangle& triangle : shape.triangles) {
    if (!std::ranges::all_of(triangle.corners, within_mesh_range)) return failure("a vertex is not a finite number");
  }
  return shape;
}

}  // namespace knell
