#include "clip.hpp"

#include <algorithm>

namespace knell::animation {
namespace {

using importing::Json, importing::member, importing::refuse;

constexpr std::size_t most_bones = 10000;

Eigen::Vector4f value_at(const Keyframes& keys, double time, bool is_rotation) {
  const bool is_spline = keys.between == Keyframes::Between::spline;
  const auto value = [&](std::size_t key) { return keys.values[is_spline ? 3 * key + 1 : key]; };
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(keys.times, time) - keys.times.begin());
  if (next == 0) return value(0);
  if (next == keys.times.size() || keys.between == Keyframes::Between::step) return value(next - 1);
  const Eigen::Vector4f from = value(next - 1), to = value(next);
  const float span = keys.times[next] - keys.times[next - 1];
  const float share = static_cast<float>(time - keys.times[next - 1]) / span;
  if (is_spline) {
    const Eigen::Vector4f slopes = keys.values[3 * next - 1] * (1 - share) - keys.values[3 * next] * share;
    return from + (to - from) * smoothstep(share) + slopes * (span * share * (1 - share));
  }
  if (is_rotation) return Eigen::Quaternionf{from}.slerp(share, Eigen::Quaternionf{to}).coeffs();
  return from + (to - from) * share;
}

Eigen::Affine3f local_transform(const Joint& joint, double time) {
  importing::Pose pose = joint.rest;
  if (!joint.translation.times.empty()) pose.translation = value_at(joint.translation, time, false).head<3>();
  if (!joint.rotation.times.empty()) pose.rotation = value_at(joint.rotation, time, true);
  if (!joint.scale.times.empty()) pose.scale = value_at(joint.scale, time, false).head<3>();
  return pose.transform();
}

Keyframes keyframes_of(importing::Gltf& file, const Json& sampler, std::size_t width) {
  const std::span times = file.numbers(sampler.at("input"), 1), values = file.numbers(sampler.at("output"), width);
  const Json& between = member(sampler, "interpolation");
  Keyframes keys{.times = {times.begin(), times.end()}};
  if (between == "STEP") keys.between = Keyframes::Between::step;
  if (between == "CUBICSPLINE") keys.between = Keyframes::Between::spline;
  if (values.size() < times.size() * width * (between == "CUBICSPLINE" ? 3 : 1)) refuse("a key has no value");
  for (std::size_t at = 0; at < values.size(); at += width)
    keys.values.emplace_back(values[at], values[at + 1], values[at + 2], width == 4 ? values[at + 3] : 0);
  return keys;
}

}  // namespace

std::vector<Bone> SkeletonClip::pose(double time) const {
  std::vector<Bone> bones;
  std::vector<Eigen::Affine3f> worlds;
  for (const Joint& joint : joints) {
    const Eigen::Affine3f local = local_transform(joint, time);
    const Eigen::Affine3f& world = worlds.emplace_back(joint.parent == no_bone ? local : worlds[joint.parent] * local);
    bones.push_back({joint.name, joint.parent, {world(0, 3), world(1, 3), world(2, 3)}});
  }
  return bones;
}

Vec3 SkeletonClip::position(int bone, double time) const {
  Eigen::Vector3f place{0, 0, 0};
  for (; bone != no_bone; bone = joints[bone].parent) place = local_transform(joints[bone], time) * place;
  return {place.x(), place.y(), place.z()};
}

SkeletonClip read_gltf_clip(std::string_view bytes, const std::filesystem::path& folder, const ChooseClip& choose) try {
  importing::Gltf file{bytes, folder};
  std::vector<std::string> names;
  for (const Json& each : file.list("animations")) names.push_back(each.value("name", ""));
  if (names.empty()) refuse("it has no animation");
  const Json& chosen = file.item("animations", choose(std::move(names)));

  SkeletonClip clip;
  std::vector<int> joint_of_node;
  for (const importing::Gltf::Node& node : file.nodes()) {
    joint_of_node.push_back(node.in_scene ? static_cast<int>(clip.joints.size()) : no_bone);
    if (!node.in_scene) continue;
    const std::string number = "nodes[" + std::to_string(node.json - &file.list("nodes").front()) + ']';
    clip.joints.push_back(
        {node.json->value("name", number), node.parent < 0 ? no_bone : joint_of_node[node.parent], node.pose});
  }
  if (clip.joints.size() > most_bones) refuse("it has more than " + std::to_string(most_bones) + " bones");
  for (const Json& channel : member(chosen, "channels")) {
    const Json& sampler = chosen.at("samplers").at(importing::whole_number(channel.at("sampler")));
    const Json &node = member(channel.at("target"), "node"), &part = member(channel.at("target"), "path");
    for (const float time : file.numbers(sampler.at("input"), 1)) clip.seconds = std::max(clip.seconds, double{time});
    if (node.is_null() || joint_of_node[file.node_at(node)] == no_bone) continue;
    Joint& joint = clip.joints[joint_of_node[file.node_at(node)]];
    if (part == "translation") joint.translation = keyframes_of(file, sampler, 3);
    if (part == "rotation") joint.rotation = keyframes_of(file, sampler, 4);
    if (part == "scale") joint.scale = keyframes_of(file, sampler, 3);
  }
  return clip;
} catch (const Json::exception& error) {
  importing::refuse_json(error);
}

}  // namespace knell::animation
