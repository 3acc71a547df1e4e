#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "knell/footsteps.hpp"
#include "knell/result.hpp"

namespace knell::animation {

/// A skeleton and its clips, read by Assimp.
class AnimationFile {
 public:
  /// The error does not name the file.
  static Result<AnimationFile> open(const std::filesystem::path& file);

  AnimationFile(AnimationFile&& other) noexcept;
  AnimationFile& operator=(AnimationFile&& other) noexcept;
  ~AnimationFile();

  std::vector<std::string> clip_names() const;
  /// Makes this the clip that the rest answer for.
  void choose(std::size_t clip);
  /// Not finite, or negative, if the file's frame time is not above 0.
  double seconds() const;
  /// Every bone, parents first, at its place in the file's own space.
  std::vector<Bone> pose(double time) const;
  /// One bone's place, at the cost of only its ancestors.
  Vec3 position(int bone, double time) const;

 private:
  struct Parts;
  explicit AnimationFile(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace knell::animation
