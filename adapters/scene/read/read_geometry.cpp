#include <array>
#include <bit>
#include <numbers>

#include "knell/files.hpp"
#include "reading.hpp"

namespace knell::scene_file {
namespace {

constexpr std::array<std::string_view, 2> up_axis_names{"y", "z"};

std::optional<SceneDoor> read_door(const JsonValue& value) {
  SceneDoor door;
  const bool found = value.read_object([&](JsonObject& keys) {
    if (Vec3 hinge; read_point(keys["hinge"], hinge)) door.hinge = hinge;
    if (!read_point(keys["by"], door.by) && !door.hinge) keys.fail(R"(a door needs "by" or a "hinge")");
    if (keys["degrees"].read(door.degrees, -179, 179) && !door.hinge) keys.fail(R"("degrees" needs a "hinge")");
    keys["over"].read(door.over, 0, 60);
    keys["open"].read(door.open);
  });
  return found ? std::optional{door} : std::nullopt;
}

std::string mesh_recipe(const std::filesystem::path& file, const MeshOptions& options, const Placement& placement) {
  std::string recipe = to_utf8(file);
  const auto add = [&](auto number) { recipe += '\n' + std::to_string(static_cast<std::int64_t>(number)); };
  add(file_info(file).value_or(FileInfo{}).modified.time_since_epoch().count());
  const auto [x, y, z] = placement.position;
  for (const float number : {options.scale, x, y, z, placement.rotation[1], placement.rotation[3]})
    add(std::bit_cast<std::uint32_t>(number));
  add(options.up);
  add(options.material);
  for (const auto& [name, material] : options.materials) {
    recipe += '\n' + name;
    add(material);
  }
  for (const std::string& name : options.left_out) recipe += "\n-" + name;
  for (const MaterialDesc& added : options.table->all().subspan(MaterialTable::built_in_count))
    recipe += '\n' + added.name;
  return recipe;
}

Result<MeshPiece> find_or_load_mesh(const std::filesystem::path& file, const MeshOptions& options,
                                    const Placement& placement, const std::string& recipe, Reading& reading) {
  if (const auto found = reading.meshes.find(recipe); found != reading.meshes.end()) return found->second;
  Result<MeshShape> shape = load_mesh(file, options);
  if (!shape) return shape.error();
  for (MeshTriangle& triangle : shape->triangles)
    for (Vec3& corner : triangle.corners) corner = placement.apply(corner);
  Result<MeshPiece> built = MeshPiece::build(*std::move(shape));
  if (built) reading.meshes.emplace(recipe, *built);
  return built;
}

MeshOptions read_mesh_options(JsonObject& keys, const MaterialTable& table) {
  MeshOptions options{.table = &table};
  read_material(keys["material"], table, options.material);
  keys["scale"].read(options.scale, 1e-6F, 1e6F);
  keys["up"].read_word(options.up, up_axis_names);
  for (const auto& [name, material] : keys["materials"].entries()) {
    if (material.is_null()) {
      options.left_out.emplace_back(name);
    } else {
      read_material(material, table, options.materials[std::string{name}]);
    }
  }
  return options;
}

ScenePiece read_piece(const JsonValue& value, Reading& reading) {
  ScenePiece piece;
  MeshOptions options;
  std::filesystem::path file;
  Vec3 position;
  float turn = 0;
  value.read_object([&](JsonObject& keys) {
    read_name(keys["name"], reading, {SceneTarget::Kind::piece, reading.scene.geometry.size()}, piece.name);
    options = read_mesh_options(keys, reading.scene.materials);
    read_point(keys["position"], position);
    keys["turn"].read(turn, -360, 360);
    if (Volume box; read_volume(keys["box"], box)) piece.box = MeshBox{box.min, box.max, options.material};
    piece.door = read_door(keys["door"]);
    if (keys["mesh"].read(file) == piece.box.has_value()) keys.fail(R"(give either a "box" or a "mesh")");
    for (const std::string_view key : {"scale", "up", "materials", "position", "turn"})
      if (piece.box && keys.has(key)) keys.fail(in_quotes(key) + " is for a mesh, not a box");
  });
  if (piece.box || reading.failed()) return piece;

  file = reading.folder / file;
  const Placement placement = Placement::turned({0, 1, 0}, turn * std::numbers::pi_v<float> / 180, position);
  piece.mesh_recipe = mesh_recipe(file, options, placement);
  Result<MeshPiece> mesh = find_or_load_mesh(file, options, placement, piece.mesh_recipe, reading);
  if (mesh) {
    piece.mesh = *std::move(mesh);
  } else {
    value.fail(mesh.error().message);
  }
  return piece;
}

}  // namespace

void read_geometry(const JsonValue& value, Reading& reading) {
  for (const JsonValue& item : value.items(max_scene_items)) {
    if (reading.failed()) return;
    reading.scene.geometry.push_back(read_piece(item, reading));
  }
}

}  // namespace knell::scene_file
