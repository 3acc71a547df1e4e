#include "tour_log.hpp"

#include <fmt/core.h>

#include "terminal.hpp"

namespace knell::cli {

void TourLog::observe(SceneRunner& runner) {
  const std::optional<std::size_t> index = runner.station();
  if (!index) return;
  const SceneStation& station = runner.scene().stations[*index];
  if (index != named_) {
    named_ = index;
    remark(fmt::format("{}. {} (at {:g} s)", *index + 1, station.name, station.start));
    if (!station.listen_for.empty()) remark("   " + station.listen_for);
  }
  if (index != measured_ && runner.time() >= station.start + station.duration - 0.25) {
    measured_ = index;
    for (const std::string& line : runner.station_figures()) remark("   " + line);
  }
}

}  // namespace knell::cli
