// A glTF scene as triangles: each mesh is morphed, then skinned or placed at its node and its instances.
#include <algorithm>

#include "gltf.hpp"
#include "level.hpp"

namespace knell::importing {
namespace {

using Transforms = std::vector<Eigen::Affine3f>;

struct Primitive {
  const Json* json;
  Gltf::Surface surface;
  Material material;
};

const Json& instancing_of(const Gltf::Node& node) {
  return member(member(member(*node.json, "extensions"), "EXT_mesh_gpu_instancing"), "attributes");
}

std::size_t instance_count(const Gltf& file, const Gltf::Node& node) {
  const Json& attributes = instancing_of(node);
  return attributes.empty() ? 1 : whole_number(member(file.item("accessors", attributes.front()), "count"));
}

/// An accessor's numbers, of which there must be `count` elements or more. None if there is no accessor.
const float* numbers_for(Gltf& file, const Json& accessor, std::size_t count, std::size_t width) {
  if (accessor.is_null()) return nullptr;
  const std::span numbers = file.numbers(accessor, width);
  if (numbers.size() / width < count) refuse("accessors[" + accessor.dump() + "] is too short");
  return numbers.data();
}

Eigen::Affine3f instance_transform(Gltf& file, const Gltf::Node& node, std::size_t instance) {
  const auto part = [&](const char* name, std::size_t width) {
    return numbers_for(file, member(instancing_of(node), name), instance + 1, width);
  };
  Pose pose;
  if (const float* all = part("TRANSLATION", 3)) pose.translation = Eigen::Vector3f{all + 3 * instance};
  if (const float* all = part("ROTATION", 4)) pose.rotation = Eigen::Quaternionf{all + 4 * instance};
  if (const float* all = part("SCALE", 3)) pose.scale = Eigen::Vector3f{all + 3 * instance};
  return node.world * pose.transform();
}

/// For each of a skin's joints, from the mesh's space to the level's.
Transforms joint_transforms(Gltf& file, const Json& skin) {
  const float* unbind = numbers_for(file, member(skin, "inverseBindMatrices"), skin.at("joints").size(), 16);
  Transforms joints;
  for (const Json& joint : skin.at("joints")) {
    const Eigen::Affine3f& world = file.nodes()[file.node_at(joint)].world;
    joints.push_back(unbind ? world * Eigen::Affine3f{Eigen::Matrix4f{unbind + 16 * joints.size()}} : world);
  }
  return joints;
}

/// Where one node puts the vertices of one primitive.
class Deformation {
 public:
  Deformation(Gltf& file, const Primitive& primitive, const Json& weights, const Transforms& joints)
      : positions_(primitive.surface.attributes.at("POSITION")), joints_(joints) {
    const Json& targets = member(*primitive.json, "targets");
    for (std::size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
      if (weights.at(i) == 0) continue;
      const float* shifts = numbers_for(file, member(targets.at(i), "POSITION"), positions_.size() / 3, 3);
      if (shifts != nullptr) morphs_.emplace_back(shifts, weights.at(i).get<float>());
    }
    for (const auto& [name, indices] : primitive.surface.attributes) {
      if (joints.empty() || !name.starts_with("JOINTS_")) continue;
      const auto shares = primitive.surface.attributes.find("WEIGHTS_" + name.substr(7));
      if (shares == primitive.surface.attributes.end() ||
          std::min(indices.size(), shares->second.size()) / 4 < positions_.size() / 3)
        refuse("a skinned vertex has no joints or no weights");
      influences_.emplace_back(indices.data(), shares->second.data());
    }
  }

  /// A vertex that has joints ignores `placement`.
  Vec3 operator()(std::size_t vertex, const Eigen::Affine3f& placement) const {
    Eigen::Vector3f own{&positions_[3 * vertex]}, placed{0, 0, 0};
    for (const auto& [shifts, weight] : morphs_) own += weight * Eigen::Vector3f{shifts + 3 * vertex};
    float total = 0;
    for (const auto& [indices, shares] : influences_) {
      for (std::size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
        if (shares[i] == 0) continue;
        if (!(indices[i] >= 0 && indices[i] < static_cast<float>(joints_.size())))
          refuse("a vertex has a joint that does not exist");
        placed += shares[i] * (joints_[static_cast<std::size_t>(indices[i])] * own);
        total += shares[i];
      }
    }
    placed = total == 0 ? placement * own : Eigen::Vector3f{placed / total};
    return {placed.x(), placed.y(), placed.z()};
  }

 private:
  std::span<const float> positions_;
  const Transforms& joints_;
  std::vector<std::pair<const float*, float>> morphs_;
  std::vector<std::pair<const float*, const float*>> influences_;
};

std::vector<Primitive> primitives_of(Gltf& file, const Json& mesh, const MaterialOf& material_of) {
  std::vector<Primitive> primitives;
  for (const Json& each : member(mesh, "primitives")) {
    const Json& index = member(each, "material");
    const std::optional material = material_of(index.is_null() ? "" : file.item("materials", index).value("name", ""));
    if (!material) continue;
    if (Gltf::Surface surface = file.surface(each); !surface.corners.empty())
      primitives.push_back({&each, std::move(surface), *material});
  }
  return primitives;
}

}  // namespace

std::vector<MeshTriangle> gltf_triangles(std::string_view bytes, const std::filesystem::path& folder,
                                         const MaterialOf& material_of) try {
  Gltf file{bytes, folder};
  std::map<const Json*, std::vector<Primitive>> meshes;
  std::vector<std::pair<const Gltf::Node*, const Json*>> placed;
  std::uint64_t count = 0;
  for (const Gltf::Node& node : file.nodes()) {
    if (!node.in_scene || !node.json->contains("mesh")) continue;
    const Json& mesh = file.item("meshes", node.json->at("mesh"));
    if (!meshes.contains(&mesh)) meshes[&mesh] = primitives_of(file, mesh, material_of);
    for (const Primitive& primitive : meshes[&mesh])
      check_triangle_count(count += std::uint64_t{instance_count(file, node)} * (primitive.surface.corners.size() / 3));
    placed.emplace_back(&node, &mesh);
  }

  std::vector<MeshTriangle> triangles;
  triangles.reserve(static_cast<std::size_t>(count));
  for (const auto& [node, mesh] : placed) {
    const Json &skin = member(*node->json, "skin"), &weights = member(*node->json, "weights");
    const Transforms joints = skin.is_null() ? Transforms{} : joint_transforms(file, file.item("skins", skin));
    for (const Primitive& primitive : meshes[mesh]) {
      const Deformation at{file, primitive, weights.is_null() ? member(*mesh, "weights") : weights, joints};
      const std::vector<std::uint32_t>& corners = primitive.surface.corners;
      for (std::size_t instance = 0; instance < instance_count(file, *node); ++instance) {
        const Eigen::Affine3f to = instance_transform(file, *node, instance);
        for (std::size_t i = 0; i < corners.size(); i += 3)
          triangles.push_back(
              {{at(corners[i], to), at(corners[i + 1], to), at(corners[i + 2], to)}, primitive.material});
      }
    }
  }
  return triangles;
} catch (const Json::exception& error) {
  refuse_json(error);
}

}  // namespace knell::importing
