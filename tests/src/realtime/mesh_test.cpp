#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "knell/mesh.hpp"
#include "trap.hpp"

namespace knell::test {

TEST(Realtime, RaysAllocateNothingAfterPiecesAreAddedOrMovedFar) {
  MeshGeometry level;
  const MeshPiece crate = *MeshPiece::build({.boxes = {{{0, -1, -1}, {1, 1, 1}}}});
  std::vector<PieceId> pieces(300);
  for (PieceId& piece : pieces) piece = level.add(crate);
  const Ray ray{{-1, 0, 0}, {1, 0, 0}, 1000};
  RayHit hit;
  std::uint64_t cursor = 0;
  std::array<ChangedBox, 8> changed;
  Trapped trapped;
  {
    const Trap trap{trapped};
    for (int step = 0; step <= 20; ++step) {
      for (const PieceId piece : pieces) level.move(piece, {.position = {10 * static_cast<float>(step), 0, 0}});
      level.cast({&ray, 1}, {&hit, 1});
      level.changes(cursor, changed);
    }
  }
  EXPECT_EQ(trapped.allocations + trapped.frees, 0);
  EXPECT_EQ(hit.distance, 201);
}

}  // namespace knell::test
