#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "knell/scene_runner.hpp"

namespace knell::cli {

/// What `render --report` writes.
class Report {
 public:
  /// After each update.
  void observe(Engine& engine, const SceneRunner& runner);
  std::string json(Engine& engine, std::int64_t frames);

 private:
  struct Event {
    double time;
    CueKind kind;
    std::optional<Material> material;
    std::string caption;
    bool muffled;
  };
  std::vector<Event> events_;
};

}  // namespace knell::cli
