#pragma once

#include <cstddef>
#include <optional>

#include "knell/scene_runner.hpp"

namespace knell::cli {

/// Names each station as a tour reaches it, and just before it leaves gives what the engine has measured there.
class TourLog {
 public:
  /// After each update.
  void observe(SceneRunner& runner);

 private:
  std::optional<std::size_t> named_, measured_;
};

}  // namespace knell::cli
