// For the bytes of a mesh piece, whose layout is the build's own. The input changes a true piece. That gives a one-line
// error, or a piece that rays can be cast at.
#include <cmath>
#include <cstdint>
#include <vector>

#include "fuzz_input.hpp"
#include "knell/mesh.hpp"

namespace {

using namespace knell;

std::vector<std::byte> true_piece() {
  MeshShape shape{.boxes = {{{-3, -1, -3}, {3, 0, 3}}}};
  for (int i = 0; i < 30; ++i) {
    const Vec3 corner{static_cast<float>(i - 15), static_cast<float>(i % 3), static_cast<float>(i % 7 - 3)};
    for (const MeshTriangle& triangle : box_triangles({corner, corner + Vec3{1, 1, 1}}))
      shape.triangles.push_back(triangle);
  }
  const MeshPiece piece = *MeshPiece::build(shape);
  std::vector<std::byte> bytes(piece.to_bytes({}));
  piece.to_bytes(bytes);
  return bytes;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const std::vector<std::byte> original = true_piece();
  std::vector<std::byte> changed = original;
  // Each three bytes are a place, and what to put there.
  for (std::size_t i = 0; i + 3 <= size; i += 3)
    changed[(bytes[i] + 256U * bytes[i + 1]) % changed.size()] = std::byte{bytes[i + 2]};
  const Result<MeshPiece> piece = MeshPiece::from_bytes(changed);
  if (fuzz::refused(piece)) return 0;

  MeshGeometry level;
  level.add(*piece);
  for (int i = 0; i < 64; ++i) {
    const auto turn = static_cast<float>(i);
    const Ray ray{{turn / 2 - 16, 4, 0}, normalized(Vec3{std::cos(turn), -0.7F, std::sin(turn)}), 100};
    RayHit hit;
    level.cast({&ray, 1}, {&hit, 1});
    if (hit && !(hit.distance <= 100)) std::abort();
  }
  return 0;
}
