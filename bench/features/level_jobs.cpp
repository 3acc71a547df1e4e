// Importing a level and making it ready for rays.
#include KNELL_EMBREE_HEADER
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <cmath>
#include <fstream>

#include "features/job.hpp"
#include "knell/mesh.hpp"
#include "knell/random.hpp"

namespace knell::bench {
namespace {

/// Rough ground 100 m across, of `size` thousand triangles.
void write_terrain(const Input& input) {
  const auto cells = static_cast<int>(std::sqrt(500.0 * input.size));
  const float cell = 100 / static_cast<float>(cells);
  Random random{input.seed};
  std::ofstream file{input.file(".obj")};
  for (int z = 0; z <= cells; ++z)
    for (int x = 0; x <= cells; ++x)
      file << "v " << static_cast<float>(x) * cell << ' ' << random.uniform(0, cell) << ' '
           << static_cast<float>(z) * cell << '\n';
  for (int index = 0; index < cells * cells; ++index) {
    const int corner = 1 + index + index / cells, beyond = corner + cells + 1;
    file << "f " << corner << ' ' << beyond << ' ' << corner + 1 << "\nf " << corner + 1 << ' ' << beyond << ' '
         << beyond + 1 << '\n';
  }
}

void write_terrain_as_glb(const Input& input) {
  write_terrain(input);
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(input.file(".obj"), aiProcess_JoinIdenticalVertices);
  require(Assimp::Exporter{}.Export(scene, "glb2", input.file(".glb")) == AI_SUCCESS, "writing a GLB file");
}

/// The least that a game could do with the two libraries: no checks, no transforms and no materials.
void import_bare(const std::string& path) {
  Assimp::Importer importer;
  const aiMesh& mesh = *importer.ReadFile(path, aiProcess_Triangulate)->mMeshes[0];
  RTCDevice device = rtcNewDevice(nullptr);
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  std::copy_n(mesh.mVertices, mesh.mNumVertices,
              static_cast<aiVector3D*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                               sizeof(aiVector3D), mesh.mNumVertices)));
  auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                                 3 * sizeof(unsigned), mesh.mNumFaces));
  for (const aiFace& face : std::span{mesh.mFaces, mesh.mNumFaces}) indices = std::copy_n(face.mIndices, 3, indices);
  rtcCommitGeometry(geometry);
  RTCScene scene = rtcNewScene(device);
  rtcAttachGeometry(scene, geometry);
  rtcCommitScene(scene);
}

Job import_job(const std::string& name, const std::string& ending, void (*write_files)(const Input&)) {
  const auto cpp = [ending](const Input& input) {
    MeshGeometry level;
    return cost_of([&] { require(level.add(require(load_mesh(input.file(ending))))); });
  };
  const auto c = [ending](const Input& input) {
    knell_mesh* level = nullptr;
    require(knell_mesh_create(&level));
    knell_piece piece{};
    return cost_of(
        [&] { require(knell_mesh_add_file(level, input.file(ending).c_str(), nullptr, nullptr, 0, &piece)); });
  };
  const auto command = [ending](const Input& input) {
    return cost_of_command({KNELL_PROGRAM, "probe", input.file(ending), "--map", "/dev/null"});
  };
  return {.name = "import " + name + "; thousand triangles",
          .sizes = {1, 100, 1000},
          .write_files = write_files,
          .cpp = cpp,
          .c = c,
          .command = command,
          .peer_name = "Assimp and Embree",
          .peer = [ending](const Input& input) { return cost_of([&] { import_bare(input.file(ending)); }); }};
}

}  // namespace

std::vector<Job> level_jobs() {
  return {import_job("OBJ", ".obj", write_terrain), import_job("GLB", ".glb", write_terrain_as_glb)};
}

}  // namespace knell::bench
