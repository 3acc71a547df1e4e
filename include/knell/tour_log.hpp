#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "knell/scene_runner.hpp"

namespace knell {

/// Names each station as a tour reaches it, and just before it leaves gives what the engine has measured there.
class TourLog {
 public:
  /// After each update. Returns any new lines.
  std::vector<std::string> observe(SceneRunner& runner);

 private:
  std::optional<std::size_t> named_, measured_;
};

}  // namespace knell
