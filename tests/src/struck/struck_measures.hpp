#pragma once

#include <vector>

#include "knell/impact.hpp"
#include "support/measure.hpp"

namespace knell::test {

inline const MaterialTable built_in_table;

inline std::vector<Material> built_in_ids() {
  std::vector<Material> ids;
  ids.reserve(MaterialTable::built_in_count);
  for (std::size_t id = 0; id < MaterialTable::built_in_count; ++id) ids.push_back(static_cast<Material>(id));
  return ids;
}

inline Signal impact_of(Material material, const ImpactParams& params = {}) {
  return synthesize_impact(built_in_table[material].timbre, params).interleaved;
}

/// Seconds by which all but a thousandth of the energy has come.
inline double audible_seconds(SignalView signal) {
  double left = rms(signal) * rms(signal) * static_cast<double>(signal.size()) * 0.999;
  std::size_t frame = 0;
  for (; frame < signal.size() && left > 0; ++frame) left -= signal[frame] * signal[frame];
  return static_cast<double>(frame) / 48000;
}

inline double energy_db(SignalView signal) { return rms_db(signal) + db(static_cast<double>(signal.size())) / 2; }

}  // namespace knell::test
