#include <gtest/gtest.h>

#include <string>

#include "knell/mesh.hpp"
#include "support/files.hpp"

namespace knell {
namespace {

constexpr std::string_view three_faces =
    "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 3\n"
    "usemtl M_OakPlanks_02\nf 1 2 3\nusemtl Lambert7\nf 1 3 4\nusemtl Pane\nf 2 3 4\n";

std::vector<Material> materials_of(const MeshShape& shape) {
  std::vector<Material> materials(shape.triangles.size());
  std::ranges::transform(shape.triangles, materials.begin(), &MeshTriangle::material);
  std::ranges::sort(materials);
  return materials;
}

TEST(LoadMesh, MaterialsGoByTheTableThenByAWordThenByTheDefault) {
  const test::TempFolder folder;
  const auto shape = load_mesh(folder.write(u8"höhle.OBJ", three_faces),
                               {.materials = {{"pane", Material::glass}}, .material = Material::stone});
  ASSERT_TRUE(shape) << shape.error().message;
  EXPECT_EQ(materials_of(*shape), (std::vector{Material::stone, Material::wood, Material::glass}));
}

TEST(LoadMesh, InvisibleBrushesAndNamedMaterialsAreLeftOut) {
  const test::TempFolder folder;
  const auto is_kept = [&](const std::string& name, const MeshOptions& options = {}) {
    const std::string text = "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\nusemtl " + name + "\nf 3 2 1";
    return load_mesh(folder.write("level.obj", text), options)->triangles.size() == 2;
  };
  for (const char* name :
       {"sky1", "SKY4.001", "sky_night", "e1u1/clip", "trigger", "skip", "hint", "origin", "textures/common/caulk",
        "textures/skies/hellsky", "TOOLS/TOOLSSKYBOX2D", "tools\\toolsplayerclip", "tools_toolsnodraw", "toolsfog"})
    EXPECT_FALSE(is_kept(name)) << name;
  for (const char* name : {"Skylight", "skyscraper_02", "sky_tiles", "Sky Blue", "Clipboard", "paper_clip", "original",
                           "tools", "tools/toolsblack", "__TB_empty", "(null)", "fog", "007", ""})
    EXPECT_TRUE(is_kept(name)) << name;
  EXPECT_TRUE(is_kept("clip", {.materials = {{"CLIP", Material::stone}}}));
  EXPECT_FALSE(is_kept("Decals", {.left_out = {"decals"}}));
}

TEST(LoadMesh, LeavesAreFoliage) {
  const test::TempFolder folder;
  for (const std::string name : {"Leaves", "M_Oak_Leaves_01", "PineLeaf", "birch_foliage", "Bush.001", "palm_fronds",
                                 "treeleaves", "Pine_Needles"}) {
    const auto shape = load_mesh(folder.write("tree.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nusemtl " + name + "\nf 1 2 3"));
    EXPECT_EQ(materials_of(*shape), std::vector{Material::foliage}) << name;
  }
  for (const char* solid : {"gold_leaf", "DoorLeaf", "forest_floor_leaves"})
    EXPECT_NE(MaterialTable{}.guess(solid), Material::foliage) << solid;
}

TEST(LoadMesh, ScalesAndTurnsZUpToYUp) {
  const test::TempFolder folder;
  const auto shape = load_mesh(folder.write("level.obj", three_faces), {.scale = 2, .up = Space::Up::z});
  ASSERT_TRUE(shape);
  const MeshBox bounds = MeshPiece::build(*shape)->bounds();
  EXPECT_EQ(bounds.min, (Vec3{0, 0, -4}));
  EXPECT_EQ(bounds.max, (Vec3{2, 6, 0}));
}

TEST(LoadMesh, ReadsTheSameHoweverTheFileWasSaved) {
  const test::TempFolder folder;
  const MeshShape clean = *load_mesh(folder.write("clean.obj", three_faces));
  std::string windows, indented = "  ";
  for (const char letter : three_faces) {
    windows += letter == '\n' ? std::string{"\r\n"} : std::string{letter};
    indented += letter == '\n' ? " \n\t" : letter == ' ' ? std::string{"  "} : std::string{letter};
  }
  const std::string unended{three_faces.substr(0, three_faces.size() - 1)};
  for (const std::string& text : {windows, indented, unended, "\xEF\xBB\xBF" + windows}) {
    const auto shape = load_mesh(folder.write("saved.obj", text));
    ASSERT_TRUE(shape) << text << shape.error().message;
    ASSERT_EQ(materials_of(*shape), materials_of(clean)) << text;
    for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(shape->triangles[i].corners, clean.triangles[i].corners) << text;
  }
}

TEST(LoadMesh, NoWayOfWritingAVertexShiftsTheOthers) {
  const test::TempFolder folder;
  for (const std::string first : {"v .5 0 0", "v 0.5 0 0 1 1 1 1", "v 0.5 0 0 # 1 2", "# C:\\levels\\\nv 0.5 0 0",
                                  "v 0.5 \\\r\n 0 0", "V 5e-1 -0 +0", "vt 0 0\rv 0.5 0 0"}) {
    const auto shape =
        load_mesh(folder.write("level.obj", first + "\nv 1 0 0\nv 0 2 0\nv 9 9 9\nf 01/7 2//1 -2 # one\nf 1 2\n"));
    ASSERT_TRUE(shape) << first << shape.error().message;
    ASSERT_EQ(shape->triangles.size(), 1U) << first;
    EXPECT_EQ(shape->triangles[0].corners, (std::array<Vec3, 3>{{{0.5F, 0, 0}, {1, 0, 0}, {0, 2, 0}}})) << first;
  }
}

TEST(LoadMesh, FacesBeforeTheFirstMaterialHaveNone) {
  const test::TempFolder folder;
  const auto shape = load_mesh(folder.write("level.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\nusemtl wood\nf 3 2 1"));
  EXPECT_EQ(materials_of(*shape), (std::vector{Material::standard, Material::wood}));
}

TEST(LoadMesh, AConcaveFaceCoversItsOwnAreaFromAnyFirstCorner) {
  const test::TempFolder folder;
  // A wall of 5 by 3 with a door of 1 by 2, and a spare corner half way along its top.
  const std::string wall = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 3 2 0\nv 3 0 0\nv 5 0 0\nv 5 3 0\nv 2,5 3 0\nv 0 3 0\nf";
  for (int first = 0; first < 18; ++first) {
    std::string text = wall;
    for (int i = 0; i < 9; ++i) text += ' ' + std::to_string((first + (first < 9 ? i : 9 - i)) % 9 + 1);
    const MeshShape shape = *load_mesh(folder.write("wall.obj", text));
    float area = 0;
    for (const auto& [corners, material] : shape.triangles)
      area += length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
    EXPECT_FLOAT_EQ(area, 13) << text;
  }
}

TEST(LoadMesh, ADamagedObjGetsItsLineAndCause) {
  const test::TempFolder folder;
  for (const auto& [text, cause] : {std::pair{"v 0 0 0\nv 1 0\n", "line 2: a vertex needs three"},
                                    {"v 0 0 0\r\n\r\nf 1 x 1\r\n", "line 3: a face has no vertex \"x\""},
                                    {"v 0 0 0\nf 1 1 1\nf 1 1", "line 3: the file is cut short"},
                                    {"v 0 0 0\nf 1 1 2\nf 1 1 1\n", "line 2: a face has no vertex \"2\""},
                                    {"v\u00A01 0 0\n", "line 1: it has a no-break space"},
                                    {"\xFF\xFEv", "UTF-16"}}) {
    const auto shape = load_mesh(folder.write("level.obj", text));
    ASSERT_FALSE(shape) << text;
    EXPECT_NE(shape.error().message.find(cause), std::string::npos) << shape.error().message;
  }
}

TEST(LoadMesh, ErrorsNameTheFile) {
  const test::TempFolder folder;
  for (const std::filesystem::path& path :
       {folder / "missing.obj", folder.write("empty.obj", ""), folder.write("level.fbx", three_faces),
        folder.write("points.obj", "v 0 0 0\nv 1 0 0\nv 1 2 0\n"), folder.write("cut.glb", "glTF\2"),
        folder.write("index.obj", "v 0 0 0\nv 1 0 0\nv 1 2 0\nf 1 2 9\n"),
        folder.write("nan.obj", "v 0 nan 0\nv 1 0 0\nv 1 2 0\nf 1 2 3\n")}) {
    const auto shape = load_mesh(path);
    ASSERT_FALSE(shape) << path;
    EXPECT_TRUE(shape.error().message.starts_with(path.string() + ": ")) << shape.error().message;
  }
}

TEST(LoadMesh, RefusesAFileOverTheLimit) {
  const test::TempFolder folder;
  const std::filesystem::path path = folder.write("huge.obj", three_faces);
  std::filesystem::resize_file(path, (1U << 30U) + 1);
  const auto shape = load_mesh(path);
  ASSERT_FALSE(shape);
  EXPECT_EQ(shape.error().message, path.string() + ": is larger than the limit of 1024 MiB");
}

TEST(LoadMesh, CorpusLevelsHaveTheirKnownTrianglesAndBounds) {
  KNELL_SKIP_WITHOUT_CORPUS();
  struct Known {
    const char* file;
    std::size_t triangles;
    Vec3 max;
  };
  for (const Known& known :
       {Known{"ctk_church.obj", 1234, {20.66F, 13.31F, 7.01F}}, Known{"dungeon.obj", 10133, {49.31F, 40.18F, 8.89F}},
        Known{"zdm2.glb", 58772, {43.32F, 23.98F, 30.31F}}, Known{"godot_room.glb", 63720, {5, 5, 5}}}) {
    const auto shape = load_mesh(test::corpus_path("corpus/levels") / known.file);
    ASSERT_TRUE(shape) << shape.error().message;
    EXPECT_EQ(shape->triangles.size(), known.triangles) << known.file;
    EXPECT_LT(distance(MeshPiece::build(*shape)->bounds().max, known.max), 0.02) << known.file;
  }
}

}  // namespace
}  // namespace knell
