// For OBJ levels. Any text gives a one-line error, or triangles whose corners are finite.
#include <cstdint>

#include "fuzz_input.hpp"
#include "knell/mesh.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text{reinterpret_cast<const char*>(bytes), size};
  if (text.find("mtllib") != std::string_view::npos) return -1;  // It would read another file.
  const auto shape = knell::load_mesh(knell::fuzz::InputFile{text, ".obj"}.path());
  if (knell::fuzz::refused(shape)) return 0;
  for (const knell::MeshTriangle& triangle : shape->triangles)
    for (const knell::Vec3 corner : triangle.corners)
      if (!is_finite(corner)) std::abort();
  return 0;
}
