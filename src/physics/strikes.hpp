#pragma once

#include <span>
#include <vector>

#include "knell/material.hpp"
#include "knell/random.hpp"
#include "knell/voice.hpp"
#include "physics/touch.hpp"

namespace knell::physics {

/// One material sounding once.
struct Strike {
  CueKind kind = CueKind::impact;
  Material material = Material::standard;
  Vec3 position{};
  BodyId body = 0;
  float gain = 0;
  float brightness = 1;
  float pitch = 1;
  float delay = 0;  ///< Seconds.
};

/// Chooses which hits and breaks are heard.
class StrikeChooser {
 public:
  static constexpr int most_impacts = 64, most_breaks = 4, most_pieces = 16;

  explicit StrikeChooser(std::uint64_t seed);

  /// `hits` and `breaks` come strongest first, and `budget` of the hits may sound. The result is valid until the next
  /// call.
  std::span<const Strike> choose(std::span<const Touch> hits, std::span<const Touch> breaks,
                                 const MaterialTable& materials, int budget, float pair_gap, double seconds);

 private:
  struct RecentHit {
    BodyPair pair{};
    double age = 0;
  };

  void pass_time(double seconds, float pair_gap);
  bool is_held_back(const Touch& hit) const;
  void add_hit(const Touch& hit, const MaterialTable& materials, float delay);
  void add_break(const Touch& broken, int pieces);

  Random random_;
  std::vector<RecentHit> recent_;
  std::vector<Strike> strikes_;
  float crowd_ = 0;    ///< About how many hits there were in the last quarter of a second.
  float loudest_ = 0;  ///< The loudest of them as heard, dying away.
};

}  // namespace knell::physics
