#include <utility>

#include "knell/engine.hpp"
#include "knell/sofa.hpp"

namespace knell {

Status use_sofa(Engine& engine, const std::filesystem::path& path) {
  auto table = load_ears(path);
  if (!table) {
    engine.log(LogLevel::warning, table.error().message + "; the ears in use carry on");
    return table.error();
  }
  engine.set_spatializer(OutputMode::hrtf, make_measured_ears(*std::move(table)));
  return {};
}

}  // namespace knell
