#pragma once

#include <span>

#include "acoustics/edges.hpp"
#include "acoustics/slits.hpp"
#include "acoustics/view.hpp"
#include "knell/falloff.hpp"

namespace knell::acoustics {

/// Metres by which a path may be longer than the shortest and still fall in the first 10 ms, in part.
inline constexpr float first_arrival_window = 4.1F;

/// The share of a path's energy that counts as first arrival, when it is so many metres longer than the shortest.
constexpr float share_in_first_arrival(float excess) {
  return 1 - smoothstep((excess - 2.7F) / (first_arrival_window - 2.7F));
}

/// Where a way goes through a hole in a wall.
struct Portal {
  Vec3 at{}, normal{};
  float area = 0;  ///< 0 for none.
};

/// What comes through the air in the first 10 ms.
struct AirArrival {
  Bands energy{};         ///< Over that of the straight line in the open, under the sound's own distance curve.
  float mirror_gain = 1;  ///< The factor by which near floors and walls raise the shortest way's energy at 1 kHz.
  float length = 0;       ///< Of the shortest way. 0 if there is none.
  Vec3 bend{};            ///< Where it seems to come from.
  float spread = 0;
  Slits::Passage narrowest{};    ///< At the worst slit on the shortest way.
  Portal portal{};               ///< On the shortest way, if it goes through one alone.
  const Edge* grazed = nullptr;  ///< In sight, the edge that takes most from it.
};

/// Works out a first arrival from the known edges and a listener's mirrors.
class Diffraction {
 public:
  Diffraction(const Edges& edges, Slits& slits, const Surfaces& surfaces)
      : edges_(edges), slits_(slits), surfaces_(surfaces) {}

  /// `way` is straight for a sound in sight, and empty if none is known. With `rays`, up to two more ways are looked
  /// for, each round one edge or through one wall.
  AirArrival arrival(Vec3 listener, Vec3 source, const Way& way, const DistanceCurve& curve,
                     std::span<const Mirror> mirrors, RayCaster* rays);

 private:
  struct Point {
    Vec3 at{};
    const Edge* edge = nullptr;

    Vec3 in_air() const { return edge != nullptr ? at + edge->out * 0.008F : at; }
  };
  /// A way with its bends right on their edges.
  struct Taut {
    FixedList<Point, Way::max_points> points{};
    float length = 0;
    float weight = 1;  ///< It fades as it comes to coincide with another.
    Slits::Passage narrowest{};

    void follow(const Way& way);
    void tighten();
  };
  struct Term {
    float place = 0;  ///< Metres along the way.
    Bands energy{};
    bool is_gap = false;
  };
  using Terms = FixedList<Term, 24>;

  void snap(const Way& way, Taut& taut) const;
  void wrap_missed_edges(Taut& taut) const;
  Slits::Passage narrowest_on(const Taut& taut);
  void find_other_ways(Vec3 listener, Vec3 source, RayCaster& rays);
  void add_other_way(Vec3 listener, const Edge& first, const Edge& last, Vec3 source, RayCaster& rays);

  void refill_shadow(const Edge* edge, Bands& energy) const;
  void add_bends(const Taut& taut, std::span<const float> places, Terms& terms) const;
  const Edge* add_grazed_edge(Vec3 listener, Vec3 source, Terms& terms) const;
  void add_gaps(const Taut& taut, std::span<const float> places, Terms& terms, AirArrival& figures) const;
  Bands passed_by(const Taut& taut, AirArrival& figures) const;
  Bands mirror_gain(const Taut& taut, float excess, std::span<const Mirror> mirrors) const;

  const Edges& edges_;
  Slits& slits_;
  const Surfaces& surfaces_;
  Edges::Some near_;
  std::array<Taut, 3> ways_{};
  std::size_t way_count_ = 0;
};

/// The energy that passes one bend of so many radians, with this detour in metres.
float energy_round_bend(float detour, float radians, std::size_t band);

}  // namespace knell::acoustics
