#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "knell/geometry.hpp"

namespace knell {

/// Adds a box to the first `count`, or once they are full, joins it to the one that it enlarges least. Returns the new
/// count.
std::size_t add_change(std::span<ChangedBox> boxes, std::size_t count, const ChangedBox& change);

/// Answers `Geometry::changes()` for a physics engine, which keeps no record of them, by comparing all its parts with
/// how they last were. It allocates only when there are more parts than ever before.
class PartWatcher {
 public:
  struct Part {
    PartId id = 0;
    PartPose pose{};
    ChangedBox bounds{};
  };

  explicit PartWatcher(float metres_per_unit) : least_move_(1e-3F / metres_per_unit) {}

  /// `for_each_part` is given a function to call with each part's slot, a small number that mostly stays the same, and
  /// its `Part`.
  template <class ForEachPart>
  std::size_t changes(std::uint64_t& cursor, std::span<ChangedBox> boxes, ForEachPart for_each_part) {
    boxes_ = boxes;
    count_ = 0;
    for_each_part([this](std::size_t slot, const Part& part) { see(slot, part); });
    return finish(cursor);
  }
  /// The game is about to move all its parts by this, which is no change.
  void shift_origin(Vec3 offset);
  /// For a change that moves nothing, such as of a material.
  void touch(PartId id) {
    if (id != 0) touched_ = touched_ == 0 || touched_ == id ? id : every_part;
  }
  static constexpr PartId every_part = ~PartId{0};

 private:
  struct Seen {
    Part part{};
    bool is_present = false;
  };

  void see(std::size_t slot, const Part& part);
  void note(const Part& part);
  std::size_t finish(std::uint64_t& cursor);

  float least_move_;  ///< A body at rest trembles by less.
  std::vector<Seen> seen_;
  std::uint64_t round_ = 0;
  PartId touched_ = 0;
  std::span<ChangedBox> boxes_;
  std::size_t count_ = 0, noted_ = 0;
};

}  // namespace knell
