#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "knell/mesh.hpp"

namespace knell::test {

struct Finish {
  Bands absorption{};
  float scattering = 0;
};

/// A closed, empty room whose decay time is known.
struct ReferenceRoom {
  std::vector<std::array<float, 2>> plan;  ///< Corners in x and z.
  float height = 0;
  Finish floor, ceiling, walls;
  Vec3 listener{};
  bool is_even = true;  ///< False where the floor or the ceiling does most of the absorbing.
  Bands t30{};

  MeshShape shape() const;
  MaterialTable materials() const;
};

/// The twelve rooms under KNELL_CORPUS.
std::vector<ReferenceRoom> corpus_rooms();

/// T30 of a box-shaped room from many rays, each followed until it has died away. It shares no code with the engine.
Bands converged_t30(const ReferenceRoom& room);

/// A box from closet to hall, with its T30. Every third one is uneven.
ReferenceRoom random_room(std::uint64_t seed);

inline double upper_median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace knell::test
