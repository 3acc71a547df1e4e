// For OBJ and GLB levels. Any bytes give a one-line error, or triangles whose corners are finite.
#include <cstdint>

#include "fuzz_input.hpp"
#include "knell/mesh.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text{reinterpret_cast<const char*>(bytes), size};
  for (const char* names_another_file : {"mtllib", "uri"})
    if (text.find(names_another_file) != std::string_view::npos) return -1;
  const auto shape = knell::load_mesh(knell::fuzz::InputFile{text, text.starts_with("glTF") ? ".glb" : ".obj"}.path());
  if (knell::fuzz::refused(shape)) return 0;
  for (const knell::MeshTriangle& triangle : shape->triangles)
    for (const knell::Vec3 corner : triangle.corners)
      if (!is_finite(corner)) std::abort();
  return 0;
}
