#pragma once

#include <bitset>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "acoustics/openings.hpp"
#include "acoustics/roadmap.hpp"

namespace knell::acoustics {

/// The cells that stand for a point, with weights that add up to 1, heaviest first.
struct CellWeight {
  NodeId cell = no_node;
  float weight = 0;
};
using Placing = FixedList<CellWeight, 3>;

/// The openings that fill much of what a point or its cells see.
struct OpeningSeen {
  OpeningId opening = 0;
  bool is_from_front = false;
  float share = 0;  ///< Of all directions from the point.
};
using Outlook = FixedList<OpeningSeen, 3>;

/// An energy at a point, from those at its cells. Roots are averaged, so that a far louder cell which is only glimpsed
/// through a door counts for little.
template <class EnergyAt>
float blend(const Placing& placing, EnergyAt energy_at) {
  float sum = 0;
  for (const CellWeight& share : placing) sum += share.weight * std::sqrt(std::sqrt(energy_at(share.cell)));
  return squared(squared(sum));
}

/// Shares a level's surfaces out among points in the air, and measures with rays how much each such cell sees of the
/// others. A cell casts spokes all round; where one meets the cell's own surface, it casts bounces from there. All the
/// rays are kept, so that only those which cross a change are recast.
class Cells {
 public:
  /// Metres from a place of interest beyond which only open ground and vast halls are learnt.
  static constexpr float furthest_detail = 110;
  static constexpr std::size_t max_bounces = 640;

  /// A ray's end, just clear of what it met.
  struct Sample {
    enum class State : std::uint8_t { known, disputed, stale, uncast };
    Vec3 end{};
    NodeId owner = no_node;  ///< None for the sky.
    Material material = Material::standard;
    std::uint8_t spoke = 0;  ///< That a bounce starts from.
    State state = State::uncast;
    bool is_hit = false;
    bool is_roof = false;  ///< What it met faces down.
  };
  struct Cell {
    float radius = 0;
    Material material = Material::standard;  ///< Of the surface that it was made for.
    std::uint64_t scramble = 0;
    float remoteness = 0;      ///< Metres to the nearest place of interest.
    bool is_outdated = false;  ///< Some of its samples are not known.
    bool has_changed = true;   ///< Since `Exchange` last counted its samples.
    bool has_way_out = false;  ///< A spoke that left by a window has been followed.
    Box bounds{};
    std::bitset<max_cells> partners{};  ///< Those that its rays have met.
    NearOpenings openings{};
    FixedList<Sample, 256> spokes{};
    FixedList<Sample, max_bounces> bounces{};

    /// The radius that it would be given now, were there no limit. A car carries its cells from a field into a tunnel.
    float size_of_place(Vec3 centre) const;
    /// Bounces on each square metre.
    float density() const { return 0.5F * static_cast<float>(spokes.size()) / squared(radius); }
  };

  Cells(AirGraph& graph, Roadmap& roadmap, const Openings& openings, RayCaster& rays, Random& random);

  Cell& operator[](NodeId cell) { return cells_[cell]; }
  const Cell& operator[](NodeId cell) const { return cells_[cell]; }
  /// Changes whenever any sample does.
  std::uint32_t revision() const { return revision_; }
  /// Changes whenever a cell comes or goes.
  std::uint32_t roster() const { return roster_; }

  /// It has fewer spokes than this, and is to have more.
  bool is_wanting(NodeId cell, std::size_t spokes) const;
  bool is_outdated() const;

  /// Cells are learnt nearest to these first.
  void set_interests(std::span<const Vec3> places);
  /// Casts a few rays for the cell that needs them most. False if none does.
  bool step();
  /// Casts some known rays again, for geometry that cannot tell what changed. Returns a box round any difference.
  std::optional<Box> poll();
  void outdate(const Box& box);
  /// For when an opening has been found or lost there.
  void heed_opening(Vec3 middle);
  /// For when the materials have changed.
  void recount();

  /// Casts a ray from any point, and finds the owner of what it meets.
  Sample sample(Vec3 origin, Vec3 direction, RayHit& hit);
  /// Makes a cell there if none is near. Inside a body, only if none at all is in sight.
  Placing place(Vec3 point, bool is_in_body = false);
  /// For a point that has been placed. It casts a ray to each opening.
  Outlook look_out(Vec3 point, const Placing& placing);
  /// While on, fine cells near by wait for rough ones further off, which sway a far sound's level more.
  void set_patient(bool on) { is_patient_ = on; }

 private:
  float remoteness_of(Vec3 point) const;
  std::size_t spokes_wanted(const Cell& cell) const;
  template <class Visit>
  void review_samples_on(const std::bitset<max_cells>& owners, Visit visit);
  bool is_through_opening(NodeId id, Vec3 point) const;
  NodeId nearest_seen(Vec3 point, float own_radii);
  NodeId adopt(Vec3 point, Vec3 normal, float flown, Material material);
  NodeId add(Vec3 point, Material material, float most_radius = endless);
  void remove(NodeId gone);
  void dispute_near(NodeId newcomer);
  void cast_spoke(NodeId id, std::size_t index);
  void cast_bounce(NodeId id, Sample& bounce);
  void note(NodeId id, Vec3 from, const Sample& found);
  void propose(NodeId id, Vec3 from, const Sample& found);
  void follow_way_out(NodeId id);
  void bring_up_to_date(NodeId id);

  AirGraph& graph_;
  Roadmap& roadmap_;
  const Openings& openings_;
  RayCaster& rays_;
  Random& random_;
  std::vector<Cell> cells_;  ///< Reserved whole, and touched only as far as it is used.
  FixedList<Vec3, 64> interests_;
  std::uint32_t revision_ = 0, roster_ = 0;
  bool is_patient_ = false;
};

/// Weighs the roof over a point against its sky. Walls count for neither, so a street is outdoors however narrow.
class Cover {
 public:
  void add(const Cells::Sample& sample, bool rises) {
    hits_ += sample.is_hit ? 1 : 0;
    roof_ += sample.is_roof ? 1 : 0;
    sky_ += rises && !sample.is_hit && sample.state != Cells::Sample::State::uncast ? 1 : 0;
  }
  /// From 0 under open sky to 1.
  float indoors() const {
    if (sky_ == 0) return hits_ > 0 ? 1 : 0;
    return smoothstep(2 * roof_ / (roof_ + sky_) - 0.5F);
  }

 private:
  float hits_ = 0, roof_ = 0, sky_ = 0;
};

}  // namespace knell::acoustics
