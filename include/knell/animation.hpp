#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "knell/result.hpp"

namespace knell {

struct StepSearch {
  std::string clip{};        ///< In any letter case. Default: the file's first.
  std::string left_foot{};   ///< A bone's name. Default: found by its name or, failing that, by the rig's shape.
  std::string right_foot{};  ///< Give both feet or neither.
};

struct ClipStep {
  double time = 0;  ///< Seconds.
  bool left = false;
  float strength = 0;  ///< 0 to 1.
};

struct ClipSteps {
  std::string clip{};
  double seconds = 0;
  std::vector<std::string> clips{};  ///< All that the file has.
  std::vector<ClipStep> steps{};     ///< In order of time.
};

/// Runs the footstep detector on a clip of a BVH or glTF file. Part of `knell::animation`.
Result<ClipSteps> find_steps(const std::filesystem::path& file, const StepSearch& search = {});

}  // namespace knell
