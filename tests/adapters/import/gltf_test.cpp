#include <draco/compression/encode.h>
#include <gtest/gtest.h>
#include <meshoptimizer.h>

#include <array>
#include <map>
#include <nlohmann/json.hpp>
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
  expect_refusal(level(one_node, R"(, "extensionsRequired": ["EXT_unknown_geometry"])"), "EXT_unknown_geometry");
  EXPECT_TRUE(load(level(one_node, R"(, "extensionsRequired": ["KHR_texture_basisu", "KHR_materials_unlit"])")));
}

TEST_F(Gltf, NestingOfAnyDepthLoads) {
  EXPECT_TRUE(load(level(one_node, R"(, "extras": )" + std::string(100000, '[') + std::string(100000, ']'))));
  std::string chain;
  for (int node = 1; node <= 20000; ++node)
    chain += R"({"translation": [0, 0, 1], "children": [)" + std::to_string(node) + "]},";
  EXPECT_EQ(load(level(chain + one_node))->triangles[0].corners[0], (Vec3{0, 0, 20000}));
}

using Json = nlohmann::json;
using Corners = std::array<Vec3, 3>;
constexpr Corners plain_corners{{{0, 0, 0}, {4, 0, 0}, {0, 0, 4}}};

/// One triangle at one node, for a test to change.
class GltfParts : public testing::Test {
 protected:
  GltfParts() { primitive()["attributes"]["POSITION"] = add<float>("VEC3", 3, {0, 0, 0, 4, 0, 0, 0, 0, 4}); }

  Json& primitive() { return json["meshes"][0]["primitives"][0]; }
  std::size_t add_view(const void* data, std::size_t size) {
    json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", bytes_.size()}, {"byteLength", size}});
    bytes_.append(static_cast<const char*>(data), size);
    return json["bufferViews"].size() - 1;
  }
  /// The accessor has the same index as its view.
  template <class Number>
  std::size_t add(const char* type, std::size_t count, std::vector<Number> numbers) {
    const int stored = std::is_floating_point_v<Number> ? 5126 : 5118 + 2 * sizeof(Number) + std::is_unsigned_v<Number>;
    const std::size_t view = add_view(numbers.data(), numbers.size() * sizeof(Number));
    json["accessors"][view] = {{"bufferView", view}, {"componentType", stored}, {"count", count}, {"type", type}};
    return view;
  }

  Result<MeshShape> load() {
    std::string text = json.dump(), file = "glTF";
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto put = [&](std::size_t word) {
      for (int shift = 0; shift < 32; shift += 8) file += static_cast<char>(word >> shift);
    };
    for (const std::size_t word : {std::size_t{2}, 28 + text.size() + bytes_.size(), text.size()}) put(word);
    file += "JSON" + text;
    put(bytes_.size());
    return load_mesh(folder_.write("level.glb", file + std::string{"BIN\0", 4} + bytes_));
  }
  void expect_triangles(const std::vector<Corners>& expected, float within = 1e-5F) {
    const auto shape = load();
    ASSERT_TRUE(shape) << shape.error().message;
    ASSERT_EQ(shape->triangles.size(), expected.size());
    for (std::size_t i = 0; i < 3 * expected.size(); ++i)
      EXPECT_LT(distance(shape->triangles[i / 3].corners[i % 3], expected[i / 3][i % 3]), within) << i;
  }
  void expect_refusal(const char* cause) {
    const auto shape = load();
    ASSERT_FALSE(shape) << cause;
    EXPECT_NE(shape.error().message.find(cause), std::string::npos) << shape.error().message;
  }

  Json json = Json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "buffers": [{}]})");

 private:
  std::string bytes_;
  test::TempFolder folder_;
};

TEST_F(GltfParts, OnlyTheChosenSceneCounts) {
  json["nodes"][1] = {{"mesh", 0}, {"matrix", {0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 7, 0, 1}}};
  json["scenes"] = Json::parse(R"([{"nodes": [0]}, {"nodes": [1]}])");
  expect_triangles({plain_corners});
  json["scene"] = 1;
  expect_triangles({{{{0, 7, 0}, {0, 7, 4}, {-4, 7, 0}}}});
}

TEST_F(GltfParts, BuffersMayBeBase64) {
  json["buffers"][0]["uri"] =
      "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAQAAAAAAAAAAAAAAAAAAAAAAAAIBAAA==";
  expect_triangles({plain_corners});
}

TEST_F(GltfParts, QuantizedVerticesWithNoPaddingAfterTheLast) {
  primitive()["attributes"]["POSITION"] = add<std::int16_t>("VEC3", 3, {0, 0, 0, 9, 32767, 0, 0, 9, 0, 0, -32768});
  json["bufferViews"][1]["byteStride"] = 8;
  expect_triangles({{{{0, 0, 0}, {32767, 0, 0}, {0, 0, -32768}}}});
  json["accessors"][1]["normalized"] = true;
  expect_triangles({{{{0, 0, 0}, {1, 0, 0}, {0, 0, -1}}}});
}

TEST_F(GltfParts, StripsAndFansKeepTheirWindingAndLinesAreLeftOut) {
  const Vec3 a{0, 0, 0}, b{1, 0, 0}, c{0, 1, 0}, d{1, 1, 1};
  primitive()["attributes"]["POSITION"] = add<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1});
  primitive()["mode"] = 5;
  expect_triangles({{a, b, c}, {c, b, d}});
  primitive()["mode"] = 6;
  expect_triangles({{a, b, c}, {a, c, d}});
  primitive()["mode"] = 1;
  expect_refusal("no triangles");
}

TEST_F(GltfParts, EachInstanceIsPlacedWithinItsNode) {
  json["nodes"][0]["translation"] = {0, 10, 0};
  json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", add<float>("VEC3", 2, {0, 0, 0, 1, 0, 0})},
      {"ROTATION", add<std::int8_t>("VEC4", 2, {0, 0, 0, 127, 0, 127, 0, 0})},
      {"SCALE", add<float>("VEC3", 2, {1, 1, 1, 2, 1, 1})}};
  expect_triangles({{{{0, 10, 0}, {4, 10, 0}, {0, 10, 4}}}, {{{1, 10, 0}, {-7, 10, 0}, {1, 10, -4}}}});
  json["accessors"][2]["count"] = 2'000'000'000;
  expect_refusal("50 million triangles");
}

TEST_F(GltfParts, ASparseMorphGoesByTheNodesWeightBeforeTheMeshes) {
  const std::size_t places = add<std::uint8_t>("SCALAR", 1, {2}), shifts = add<float>("VEC3", 1, {0, 6, 0});
  json["accessors"].push_back({{"componentType", 5126}, {"count", 3}, {"type", "VEC3"}});
  json["accessors"][3]["sparse"] = {
      {"count", 1}, {"indices", json["accessors"][places]}, {"values", {{"bufferView", shifts}}}};
  primitive()["targets"][0]["POSITION"] = 3;
  json["meshes"][0]["weights"] = {0.5};
  expect_triangles({{{{0, 0, 0}, {4, 0, 0}, {0, 3, 4}}}});
  json["nodes"][0]["weights"] = {1};
  expect_triangles({{{{0, 0, 0}, {4, 0, 0}, {0, 6, 4}}}});
}

TEST_F(GltfParts, ASkinFollowsItsJointsAndNotItsNode) {
  json["nodes"] = Json::parse(R"([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"translation": [0, 3, 0]}, {}])");
  json["skins"][0]["joints"] = {1, 2};
  primitive()["attributes"]["JOINTS_0"] = add<std::uint8_t>("VEC4", 3, {0, 7, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0});
  primitive()["attributes"]["WEIGHTS_0"] = add<float>("VEC4", 3, {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0});
  expect_triangles({{{{0, 3, 0}, {4, 1.5, 0}, {0, 0, 4}}}});
  json["skins"][0]["inverseBindMatrices"] = add<float>(
      "MAT4", 2, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -3, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
  expect_triangles({plain_corners});
  json["skins"][0]["joints"] = {1};
  expect_refusal("joint that does not exist");
}

TEST_F(GltfParts, MeshoptWithAFilterAndNoFallback) {
  const auto packed_view = [&](const std::vector<unsigned char>& packed, std::size_t size, const Json& how) {
    Json& view = json["bufferViews"][add_view(packed.data(), size)];
    view.update(how);
    view = {{"buffer", 1}, {"byteLength", 36}, {"extensions", {{"EXT_meshopt_compression", view}}}};
    return json["bufferViews"].size() - 1;
  };
  json["buffers"][1] = {{"byteLength", 100000}};
  primitive()["indices"] = add<std::uint16_t>("SCALAR", 3, {});
  std::vector<unsigned char> filtered(36), packed(1000);
  meshopt_encodeFilterExp(filtered.data(), 3, 12, 16, &plain_corners[0].x);
  json["accessors"][0]["bufferView"] =
      packed_view(packed, meshopt_encodeVertexBuffer(packed.data(), packed.size(), filtered.data(), 3, 12),
                  {{"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}, {"count", 3}, {"byteStride", 12}});
  const std::array<unsigned, 3> order{0, 1, 2};
  json["accessors"][1]["bufferView"] =
      packed_view(packed, meshopt_encodeIndexBuffer(packed.data(), packed.size(), order.data(), 3),
                  {{"mode", "TRIANGLES"}, {"count", 3}, {"byteStride", 2}});
  expect_triangles({plain_corners}, 1e-3F);
  json["bufferViews"][2]["extensions"]["EXT_meshopt_compression"]["byteLength"] = 20;
  expect_refusal("meshopt data is damaged");
}

TEST_F(GltfParts, DracoWithMoreVerticesThanSixteenBitsCount) {
  constexpr std::uint32_t points = 66000;
  draco::Mesh mesh;
  mesh.set_num_points(points);
  draco::GeometryAttribute kind;
  kind.Init(draco::GeometryAttribute::POSITION, nullptr, 3, draco::DT_FLOAT32, false, 12, 0);
  draco::PointAttribute& positions = *mesh.attribute(mesh.AddAttribute(kind, true, points));
  std::vector<Corners> expected(points / 3);
  for (std::uint32_t i = 0; i < points; ++i) {
    expected[i / 3][i % 3] = plain_corners[i % 3] + Vec3{0, static_cast<float>(i), 0};
    positions.SetAttributeValue(draco::AttributeValueIndex{i}, &expected[i / 3][i % 3]);
    if (i % 3 == 0) mesh.AddFace({draco::PointIndex{i}, draco::PointIndex{i + 1}, draco::PointIndex{i + 2}});
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(encoder.EncodeMeshToBuffer(mesh, &packed).ok());
  json["accessors"][0].erase("bufferView");
  primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", add_view(packed.data(), packed.size())},
                                                             {"attributes", {{"POSITION", positions.unique_id()}}}};
  expect_triangles(expected);
  json["bufferViews"][1]["byteLength"] = 100;
  expect_refusal("Draco data is damaged");
}

TEST_F(GltfParts, NoTriangleIsDroppedInSilence) {
  primitive()["indices"] = add<std::uint8_t>("SCALAR", 6, {0, 1, 2, 0, 1, 3});
  expect_refusal("vertex that does not exist");
  json["accessors"][0]["count"] = 4;
  expect_refusal("past the end");
  json["accessors"][0]["count"] = 2'000'000'000;
  expect_refusal("limit of 2 GiB");
}

TEST(GltfCorpus, PackedLevelsAreTheirPlainTwins) {
  KNELL_SKIP_WITHOUT_CORPUS();
  const auto area_by_material = [](const MeshShape& shape) {
    std::map<Material, double> areas;
    for (const auto& [corners, material] : shape.triangles)
      areas[material] += length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
    return areas;
  };
  for (const auto& [packed_name, plain_name] : {std::pair{"zdm2_draco.glb", "levels/zdm2.glb"},
                                                {"opt_default.glb", "levels/godot_room.glb"},
                                                {"robot_pack.glb", "anim/godot_robot.glb"}}) {
    const auto packed = load_mesh(test::corpus_path("faults/files") / packed_name);
    const MeshShape plain = *load_mesh(test::corpus_path("corpus") / plain_name);
    ASSERT_TRUE(packed) << packed.error().message;
    std::map areas = area_by_material(*packed);
    for (const auto& [material, area] : area_by_material(plain)) EXPECT_NEAR(areas[material] / area, 1, 0.005);
    const MeshBox box = MeshPiece::build(*packed)->bounds(), expected = MeshPiece::build(plain)->bounds();
    EXPECT_LT(distance(box.min, expected.min) + distance(box.max, expected.max), 0.02) << packed_name;
  }
  EXPECT_TRUE(load_mesh(test::corpus_path("faults/files") / "track-draco.glb"));
}

}  // namespace
}  // namespace knell
