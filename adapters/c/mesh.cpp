#include "knell/mesh.hpp"

#include <sstream>

#include "convert.hpp"
#include "knell/data.hpp"

namespace knell::c_api {

void pair_fields(knell_placement& c, Placement& own, const auto& both) {
  both(c.position, own.position);
  both(c.rotation, own.rotation);
}

void pair_fields(knell_mesh_options& c, MeshOptions& own, const auto& both) {
  both(c.scale, own.scale);
  both(c.up, own.up);
  both(c.material, own.material);
  std::string lines;
  both(c.left_out, lines);
  std::istringstream names{lines};
  for (std::string name; std::getline(names, name);) own.left_out.push_back(name);
}

namespace {

[[maybe_unused]] MeshShape indexed_shape(std::span<const knell_vec3> vertices, std::span<const std::uint32_t> indices,
                                         std::span<const knell_material> materials) {
  const std::size_t count = indices.size() / 3;
  if (materials.size() != 1 && materials.size() != count) refuse("material_count is neither 1 nor triangle_count");
  MeshShape shape;
  shape.triangles.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    shape.triangles[i].material = from_c<Material>(materials[materials.size() == 1 ? 0 : i]);
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t index = indices[3 * i + corner];
      if (index >= vertices.size()) refuse("triangle " + std::to_string(i) + " has an index past the last vertex");
      shape.triangles[i].corners[corner] = from_c<Vec3>(vertices[index]);
    }
  }
  return shape;
}

void add_piece(auto& geometry, MeshShape shape, BodyId body, knell_piece* out) {
  offer(out, to_c<knell_piece>(check(geometry->add(std::move(shape), {}, body))));
}

}  // namespace
}  // namespace knell::c_api

struct knell_mesh {
  std::shared_ptr<knell::MeshGeometry> geometry;
};

knell_result knell_placement_init(knell_placement* placement, size_t size) {
  return api::init<knell::Placement>(__func__, placement, size);
}

knell_result knell_mesh_options_init(knell_mesh_options* options, size_t size) {
  return api::init<knell::MeshOptions>(__func__, options, size);
}

knell_result knell_mesh_create(knell_mesh** out) {
  api::clear(out);
  return api::mesh.guard(__func__, [&](auto...) {
    api::given(out, "out");
    *out = new knell_mesh{std::make_shared<knell::MeshGeometry>()};
  });
}

void knell_mesh_destroy(knell_mesh* mesh) { delete mesh; }

knell_result knell_set_geometry_mesh(knell_engine* engine, const knell_mesh* mesh) {
  return api::mesh.guard(__func__, [&](auto...) { api::use(engine).set_geometry(api::given(mesh, "mesh")->geometry); });
}

knell_result knell_mesh_add_box(knell_mesh* mesh, knell_vec3 min, knell_vec3 max, knell_material material,
                                knell_body body, knell_piece* out) {
  api::clear(out);
  return api::mesh.guard(__func__, [&](auto...) {
    const knell::MeshBox box{api::from_c<knell::Vec3>(min), api::from_c<knell::Vec3>(max),
                             api::from_c<knell::Material>(material)};
    api::add_piece(api::given(mesh, "mesh")->geometry, {.boxes = {box}}, body, out);
  });
}

knell_result knell_mesh_add_triangles(knell_mesh* mesh, const knell_vec3* vertices, size_t vertex_count,
                                      const uint32_t* indices, size_t triangle_count, const knell_material* materials,
                                      size_t material_count, knell_body body, knell_piece* out) {
  api::clear(out);
  return api::mesh.guard(__func__, [&](auto...) {
    auto shape = api::indexed_shape(api::items(vertices, vertex_count, "vertices"),
                                    api::items(indices, triangle_count, "indices", 3),
                                    api::items(materials, material_count, "materials"));
    api::add_piece(api::given(mesh, "mesh")->geometry, std::move(shape), body, out);
  });
}

knell_result knell_mesh_add_file(knell_mesh* mesh, const char* path, const knell_mesh_options* options,
                                 knell_engine* engine, knell_body body, knell_piece* out) {
  api::clear(out);
  return api::importer.guard(__func__, [&](auto...) {
    auto own = api::read_or_default<knell::MeshOptions>(options, "options");
    if (engine != nullptr) own.table = &api::use(engine).materials();
    const std::filesystem::path file = knell::path_from_utf8(api::given(path, "path"));
    api::add_piece(api::given(mesh, "mesh")->geometry, api::check(knell::load_mesh(file, own)), body, out);
  });
}

knell_result knell_mesh_export_piece(const knell_mesh* mesh, knell_piece piece, void* bytes, size_t capacity,
                                     size_t* count) {
  api::clear(count);
  return api::mesh.guard(__func__, [&](auto...) {
    const auto found = api::given(mesh, "mesh")->geometry->piece(knell::PieceId{piece});
    if (!found) api::refuse("the piece is not in the mesh");
    *api::given(count, "count") = found->to_bytes(api::items(static_cast<std::byte*>(bytes), capacity, "bytes"));
  });
}

knell_result knell_mesh_import_piece(knell_mesh* mesh, void* bytes, size_t count, knell_release_fn release,
                                     knell_body body, knell_piece* out) {
  api::clear(out);
  std::unique_ptr<void, void (*)(void*)> owner{release != nullptr ? bytes : nullptr, release};
  return api::mesh.guard(__func__, [&](auto...) {
    api::given(mesh, "mesh");
    const std::span all = api::items(static_cast<const std::byte*>(bytes), count, "bytes");
    auto piece = api::check(knell::MeshPiece::from_bytes(all, std::move(owner)));
    api::offer(out, api::to_c<knell_piece>(mesh->geometry->add(std::move(piece), {}, body)));
  });
}

knell_result knell_mesh_move(knell_mesh* mesh, knell_piece piece, const knell_placement* placement) {
  return api::mesh.guard(__func__, [&](auto...) {
    api::given(mesh, "mesh")
        ->geometry->move(knell::PieceId{piece}, api::read<knell::Placement>(placement, "placement"));
  });
}

knell_result knell_mesh_remove(knell_mesh* mesh, knell_piece piece) {
  return api::mesh.guard(__func__, [&](auto...) { api::given(mesh, "mesh")->geometry->remove(knell::PieceId{piece}); });
}
