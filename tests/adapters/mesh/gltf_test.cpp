#include <gtest/gtest.h>

#include <array>
#include <string>

#include "knell/mesh.hpp"
#include "support/files.hpp"

namespace knell {
namespace {

/// One wooden triangle as mesh 0, with its corners in a file beside the level.
class Gltf : public testing::Test {
 protected:
  Gltf() {
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 2, 0};
    folder_.write(u8"höhle 1.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
  }

  static std::string level(const std::string& nodes, const std::string& more = "",
                           const std::string& uri = "h%C3%B6hle%201.bin") {
    return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "materials": [{"name": "Oak wood"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": ")" +
           uri + R"("}], "nodes": [)" + nodes + "]" + more + "}";
  }
  Result<MeshShape> load(const std::string& text, const char* name = "level.gltf") {
    return load_mesh(folder_.write(name, text));
  }
  void expect_refusal(const std::string& text, const char* cause) {
    const auto shape = load(text);
    ASSERT_FALSE(shape) << cause;
    EXPECT_NE(shape.error().message.find(cause), std::string::npos) << shape.error().message;
  }

 private:
  test::TempFolder folder_;
};

constexpr const char* one_node = R"({"mesh": 0})";

TEST_F(Gltf, NodesAreMirroredScaledTurnedAndMoved) {
  const auto shape = load(level(R"({"children": [1, 2], "scale": [-2, 1, 1], "translation": [5, 0, 0]},
                                   {"mesh": 0, "rotation": [0, 0, 0.70710678, 0.70710678]}, {"mesh": 0})"));
  ASSERT_TRUE(shape) << shape.error().message;
  ASSERT_EQ(shape->triangles.size(), 2U);
  EXPECT_LT(distance(shape->triangles[0].corners[2], {9, 0, 0}), 1e-5);
  EXPECT_LT(distance(shape->triangles[1].corners[1], {3, 0, 0}), 1e-5);
  EXPECT_EQ(shape->triangles[1].material, Material::wood);
}

TEST_F(Gltf, AByteOrderMarkOrTheWrongEndingChangesNothing) {
  EXPECT_TRUE(load("\xEF\xBB\xBF" + level(one_node)));
  EXPECT_TRUE(load(level(one_node), "level.GLB"));
}

TEST_F(Gltf, LampsOfOneNameAreNoFault) {
  const std::string lamp = R"({"name": "Lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}})";
  EXPECT_TRUE(load(level(R"({"mesh": 0, "children": [1, 2]},)" + lamp + "," + lamp,
                         R"(, "extensionsUsed": ["KHR_lights_punctual"],
                            "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}})")));
}

TEST_F(Gltf, ADamagedFileGetsItsCause) {
  expect_refusal(level(one_node).substr(0, 200), "unexpected end of input");
  expect_refusal(level(one_node, "", "gone.bin"), "gone.bin");
  expect_refusal(std::string{"glTF\2\0\0\0\0\1\0\0\0\0\0\0JSON", 20}, "cut short");
  expect_refusal(level(R"({"mesh": 0, "children": [1]}, {"children": [0]})"), "loop");
  expect_refusal(level(R"({"children": [1, 1]}, {"mesh": 0})"), "node 1 has two parents");
  expect_refusal(level(R"({"children": [7]})"), "does not exist");
}

TEST_F(Gltf, WhatWouldBeReadWronglyIsRefused) {
  expect_refusal(R"({"asset": {"version": "1.0"}})", "glTF 2.0");
  expect_refusal(level(one_node, R"(, "extensionsUsed": ["KHR_mesh_quantization"])"), "KHR_mesh_quantization");
}

TEST_F(Gltf, NestingPastTheLimitsIsRefused) {
  expect_refusal(level(one_node, R"(, "extras": )" + std::string(100000, '[') + std::string(100000, ']')), "64 deep");
  std::string chain;
  for (int node = 1; node <= 500; ++node) chain += R"({"children": [)" + std::to_string(node) + "]},";
  expect_refusal(level(chain + one_node), "500 deep");
}

}  // namespace
}  // namespace knell
