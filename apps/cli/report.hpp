#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "knell/loudness.hpp"
#include "knell/scene_runner.hpp"

namespace knell::cli {

/// What `render --report` writes.
class Report {
 public:
  /// Before the first frame.
  void measure(Engine& engine);
  /// After each update.
  void observe(Engine& engine, const SceneRunner& runner);
  std::string json(Engine& engine, std::int64_t frames);

 private:
  struct Event {
    double time = 0;
    CueKind kind = CueKind::sound;
    std::optional<Material> material{};
    std::string caption{};
    bool muffled = false;
    std::optional<std::string> marker{};  ///< Its name, if it is a marker.
  };
  std::vector<Event> events_;
  std::shared_ptr<LoudnessMeter> meter_;
};

}  // namespace knell::cli
