#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "../import/gltf.hpp"
#include "knell/footsteps.hpp"

namespace knell::animation {

/// One part of a joint's pose through time.
struct Keyframes {
  enum class Between : std::uint8_t { line, step, spline };
  Between between = Between::line;
  std::vector<float> times{};
  /// A rotation is a quaternion. A spline has three to a key: the slope in, the value and the slope out.
  std::vector<Eigen::Vector4f> values{};
};

struct Joint {
  std::string name{};
  int parent = no_bone;
  importing::Pose rest{};
  Keyframes translation{}, rotation{}, scale{};
};

/// A skeleton in motion.
struct SkeletonClip {
  std::vector<Joint> joints{};  ///< Parents first.
  double seconds = 0;

  /// Every bone, at its place in the file's own space.
  std::vector<Bone> pose(double time) const;
  /// One bone's place, at the cost of only its ancestors.
  Vec3 position(int bone, double time) const;
};

/// Picks one of a file's clips by their names.
using ChooseClip = std::function<std::size_t(std::vector<std::string> names)>;

/// These throw an `Error` that does not name the file.
SkeletonClip read_bvh(std::string_view text);
SkeletonClip read_gltf_clip(std::string_view bytes, const std::filesystem::path& folder, const ChooseClip& choose);

}  // namespace knell::animation
