#include "figures.hpp"

#include <array>
#include <charconv>
#include <set>

#include "probe.hpp"

namespace knell::scene_run {
namespace {

constexpr std::size_t band_of_1_khz = 3;

std::string with_decimals(float number, int decimals) {
  std::array<char, 64> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::fixed, decimals).ptr};
}

std::string counted(std::size_t count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

std::string room_figures(const Room& room) {
  const float ring = room.rt60[band_of_1_khz];
  return "Room: " + (ring > 0 && room.wet > 0 ? "rings " + with_decimals(ring, 2) + " s at 1 kHz" : "no tail") + ", " +
         counted(room.echoes.size(), "echo", "echoes") + ", " + with_decimals(room.enclosure * 100, 0) + " % enclosed";
}

std::string way_figures(const Propagation& way, const MaterialTable& materials) {
  if (way.walls.empty())
    return way.path ? "in the clear, " + with_decimals(way.path->length, 1) + " m" : "in the clear";
  std::string text;
  for (const Wall& wall : way.walls)
    text += (text.empty() ? "through " : " and ") + with_decimals(wall.thickness, 2) + " m of " +
            materials[wall.material].name;
  text += ", " + with_decimals(db_from_gain(way.transmission), 1) + " dB; ";
  if (!way.path) return text + "no way round";
  return text + with_decimals(way.path->length, 1) + " m round " + counted(way.path->points.size(), "bend", "bends");
}

void add_heard(const StationLog& log, const MaterialTable& materials, std::vector<std::string>& lines) {
  for (const auto& [kind, heading] : {std::pair{CueKind::impact, "Impacts"},
                                      {CueKind::roll, "Rolling"},
                                      {CueKind::breakage, "Breaks"},
                                      {CueKind::footstep, "Footsteps"}}) {
    if (!log.materials.contains(kind)) continue;
    std::string names;
    for (const Material material : log.materials.at(kind))
      names += (names.empty() ? "" : ", ") + materials[material].name;
    lines.push_back(heading + (": " + names));
  }
  std::string distances;
  for (const Ping& ping : log.pings)
    distances += (distances.empty() ? "" : ", ") + (ping.distance ? with_decimals(*ping.distance, 1) + " m" : "open");
  if (!distances.empty()) lines.push_back("Pings: " + distances);
}

}  // namespace

std::vector<std::string> station_figures(Performance& performance) {
  std::vector<std::string> lines{room_figures(performance.engine.acoustics().room())};
  if (!performance.station()) return lines;
  std::set<std::size_t> seen;
  for (const SceneAction& action : performance.scene.stations[*performance.station()].timeline) {
    if (action.verb != SceneAction::Verb::play || action.target.kind != SceneTarget::Kind::emitter) continue;
    if (!seen.insert(action.target.index).second) continue;
    const SceneProbe::Emitter emitter = probe_emitter(performance, action.target.index);
    if (emitter.position)
      lines.push_back(emitter.name + ": " + way_figures(emitter.propagation, performance.scene.materials));
  }
  add_heard(performance.station_log(), performance.scene.materials, lines);
  for (const auto& [hearer, gain_db] : performance.station_log().alarms)
    lines.push_back(performance.scene.hearers[hearer].name + ": heard a sound at " + with_decimals(gain_db, 1) + " dB");
  return lines;
}

}  // namespace knell::scene_run
