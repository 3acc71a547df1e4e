#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "knell/category.hpp"
#include "knell/output.hpp"
#include "knell/spatializer.hpp"
#include "mixer/bus_plan.hpp"
#include "mixer/room_plan.hpp"
#include "mixer/track_plan.hpp"

// All that passes between the game thread and the mixer. It is state rather than a queue of events, so a plan that the
// mixer never saw loses nothing and a stalled device piles nothing up. The game thread owns what the pointers point to.

namespace knell {

inline constexpr std::size_t max_taps = 8;
/// The frames for which spatializers go on finishing a bus after its last source.
inline std::size_t ears_tail_frames(int rate) { return static_cast<std::size_t>(rate) / 16 + max_spatializer_frames; }

struct MixPlan {
  std::uint64_t serial = 0;
  int glide_quanta = 1;  ///< How long to take over reaching it: about until the next plan.
  int channels = 2;      ///< The speaker planes in use, which effects see.
  bool narrow_range = false;
  std::optional<float> ceiling{};  ///< The highest true peak, as a gain.
  std::vector<TrackPlan> tracks{};
  std::vector<StripPlan> strips{};
  std::vector<BusPlan> buses = std::vector<BusPlan>(1);
  std::vector<DuckingPlan> duckings{};  ///< Each keeps its place.
  RoomsPlan rooms{};
  std::array<Spatializer*, outlet::ears> ears{};
  std::array<OutputTap*, max_taps> taps{};
};

}  // namespace knell
