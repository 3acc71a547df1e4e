#include "knell/tour_log.hpp"

#include <sstream>

namespace knell {

std::vector<std::string> TourLog::observe(SceneRunner& runner) {
  std::vector<std::string> lines;
  const std::optional<std::size_t> index = runner.station();
  if (!index) return lines;
  const SceneStation& station = runner.scene().stations[*index];
  if (index != named_) {
    named_ = index;
    std::ostringstream heading;
    heading << *index + 1 << ". " << station.name << " (at " << station.start << " s)";
    lines.push_back(heading.str());
    if (!station.listen_for.empty()) lines.push_back("   " + station.listen_for);
  }
  if (index != measured_ && runner.time() >= station.start + station.duration - 0.25) {
    measured_ = index;
    for (const std::string& figure : runner.station_figures()) lines.push_back("   " + figure);
  }
  return lines;
}

}  // namespace knell
