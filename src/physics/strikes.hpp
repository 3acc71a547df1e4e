#pragma once

#include <span>
#include <vector>

#include "knell/random.hpp"
#include "knell/voice.hpp"
#include "physics/touch.hpp"

namespace knell::physics {

/// A hit or a break that is heard.
struct Strike {
  CueKind kind = CueKind::impact;
  Touch touch{};
  float gain = 0;   ///< Of each body.
  float delay = 0;  ///< Seconds.
};

/// Chooses which hits and breaks are heard.
class StrikeChooser {
 public:
  static constexpr int most_impacts = 64, most_breaks = 4;

  explicit StrikeChooser(std::uint64_t seed);

  /// `hits` and `breaks` come strongest first, and `budget` of the hits may sound. The result is valid until the next
  /// call.
  std::span<const Strike> choose(std::span<const Touch> hits, std::span<const Touch> breaks, int budget, float pair_gap,
                                 double seconds);

 private:
  struct RecentHit {
    BodyPair pair{};
    double age = 0;
  };

  void pass_time(double seconds, float pair_gap);
  bool is_held_back(const Touch& hit) const;
  void add_hit(const Touch& hit, float delay);

  Random random_;
  std::vector<RecentHit> recent_;
  std::vector<Strike> strikes_;
  float crowd_ = 0;    ///< About how many hits there were in the last quarter of a second.
  float loudest_ = 0;  ///< The loudest of them as heard, dying away.
};

}  // namespace knell::physics
