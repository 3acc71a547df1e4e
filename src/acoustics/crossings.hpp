#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "acoustics/cells.hpp"

namespace knell::acoustics {

/// The cells' rays that pass through openings. Only some tens find a door, so their count is a rough measure of what it
/// passes. But the exchange area of all lines through a hole is the hole's own area, which puts that right.
class Crossings {
 public:
  /// One cell's rays that pass through one opening one way, and land on one cell.
  struct Crossing {
    OpeningId opening = 0;
    bool ends_in_front = false;
    NodeId to = no_node;  ///< None for the sky.
    std::uint16_t spokes = 0, bounces = 0;
    float area = 0;     ///< Square metres of exchange that the bounces stand for.
    float excess = 0;   ///< Square metres by which that is over what their count gives. May be negative.
    float surplus = 0;  ///< The share of all directions by which the spokes, by chance, overstate the opening.
  };
  static constexpr std::size_t most_from_a_cell = 64;

  /// What is given off behind and in front of each opening, as seen through it.
  using Beyond = std::array<std::array<float, 2>, max_openings>;

  Crossings() { by_cell_.reserve(max_cells); }

  void count(NodeId id, const Cells::Cell& cell, Vec3 centre, const Openings& openings);
  /// Sets every `area` and `excess`. `densities` are each cell's bounces on a square metre.
  void measure(std::span<const float> densities, const Openings& openings);
  std::span<const Crossing> from(std::size_t cell) const { return by_cell_[cell]; }

  /// `field` is what each cell gives off.
  void look_beyond(std::span<const float> field, Beyond& beyond) const;
  /// The reflected sound at a point, from that at the centre of a cell near it. The two differ mainly in how much they
  /// see through openings.
  float reflected_at(const Outlook& outlook, NodeId cell, float at_centre, std::span<const float> field,
                     const Beyond& beyond) const;

 private:
  struct List : FixedList<Crossing, most_from_a_cell> {
    float spoke_share = 0;
  };

  std::vector<List> by_cell_;
  std::array<float, max_openings> areas_{};  ///< The sum of each one's crossings.
};

}  // namespace knell::acoustics
