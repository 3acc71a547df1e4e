#include "animation_file.hpp"

#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cmath>
#include <span>
#include <string_view>
#include <unordered_map>

#include "import.hpp"

namespace knell::animation {
namespace {

constexpr std::size_t most_bones = 10000;

std::string_view text_of(const aiString& text) { return {text.data, text.length}; }

template <class Key>
auto value_at(std::span<const Key> keys, double tick, decltype(Key::mValue) without_keys) {
  if (keys.empty()) return without_keys;
  const auto after = std::ranges::upper_bound(keys, tick, {}, &Key::mTime);
  if (after == keys.begin()) return keys.front().mValue;
  if (after == keys.end()) return keys.back().mValue;
  const Key& before = *(after - 1);
  decltype(Key::mValue) value;
  Assimp::Interpolator<Key>()(value, before, *after,
                              static_cast<ai_real>((tick - before.mTime) / (after->mTime - before.mTime)));
  return value;
}

}  // namespace

struct Joint {
  const aiNode* node = nullptr;
  int parent = no_bone;
  const aiNodeAnim* channel = nullptr;

  aiMatrix4x4 local_transform(double tick) const {
    if (channel == nullptr) return node->mTransformation;
    aiVector3D scale, place;
    aiQuaternion turn;
    node->mTransformation.Decompose(scale, turn, place);
    return {value_at<aiVectorKey>({channel->mScalingKeys, channel->mNumScalingKeys}, tick, scale),
            value_at<aiQuatKey>({channel->mRotationKeys, channel->mNumRotationKeys}, tick, turn).Normalize(),
            value_at<aiVectorKey>({channel->mPositionKeys, channel->mNumPositionKeys}, tick, place)};
  }
};

struct AnimationFile::Parts {
  Assimp::Importer importer;
  std::span<aiAnimation* const> clips;
  const aiAnimation* clip = nullptr;
  std::vector<Joint> joints;
};

AnimationFile::AnimationFile(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) { choose(0); }
AnimationFile::AnimationFile(AnimationFile&& other) noexcept = default;
AnimationFile& AnimationFile::operator=(AnimationFile&& other) noexcept = default;
AnimationFile::~AnimationFile() = default;

Result<AnimationFile> AnimationFile::open(const std::filesystem::path& file) {
  auto parts = std::make_unique<Parts>();
  if (const Status status = import_animation(file, parts->importer); !status) return status.error();
  const aiScene& scene = *parts->importer.GetScene();
  if (!scene.HasAnimations() || scene.mRootNode == nullptr) return Error{"it has no animation"};
  parts->clips = {scene.mAnimations, scene.mNumAnimations};
  parts->joints.push_back({.node = scene.mRootNode});
  for (std::size_t index = 0; index < parts->joints.size(); ++index) {
    if (index == most_bones) return Error{"it has more than " + std::to_string(most_bones) + " bones"};
    const aiNode& node = *parts->joints[index].node;
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      parts->joints.push_back({.node = child, .parent = static_cast<int>(index)});
    }
  }
  return AnimationFile(std::move(parts));
}

std::vector<std::string> AnimationFile::clip_names() const {
  std::vector<std::string> names;
  for (const aiAnimation* clip : parts_->clips) names.emplace_back(text_of(clip->mName));
  return names;
}

void AnimationFile::choose(std::size_t clip) {
  parts_->clip = parts_->clips[clip];
  std::unordered_map<std::string_view, const aiNodeAnim*> channels;
  for (const aiNodeAnim* channel : std::span(parts_->clip->mChannels, parts_->clip->mNumChannels)) {
    channels[text_of(channel->mNodeName)] = channel;
  }
  for (Joint& joint : parts_->joints) joint.channel = channels[text_of(joint.node->mName)];
}

double AnimationFile::seconds() const {
  const double rate = parts_->clip->mTicksPerSecond;
  return std::isfinite(rate) ? parts_->clip->mDuration / rate : rate;
}

std::vector<Bone> AnimationFile::pose(double time) const {
  std::vector<Bone> bones;
  std::vector<aiMatrix4x4> transforms;
  for (const Joint& joint : parts_->joints) {
    const aiMatrix4x4 local = joint.local_transform(time * parts_->clip->mTicksPerSecond);
    const aiMatrix4x4 world = joint.parent == no_bone ? local : transforms[joint.parent] * local;
    transforms.push_back(world);
    bones.push_back({text_of(joint.node->mName), joint.parent, {world.a4, world.b4, world.c4}});
  }
  return bones;
}

Vec3 AnimationFile::position(int bone, double time) const {
  aiVector3D place;
  for (; bone != no_bone; bone = parts_->joints[bone].parent) {
    place = parts_->joints[bone].local_transform(time * parts_->clip->mTicksPerSecond) * place;
  }
  return {place.x, place.y, place.z};
}

}  // namespace knell::animation
