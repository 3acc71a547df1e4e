#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <numbers>
#include <thread>
#include <vector>

#include "knell/mesh.hpp"
#include "knell/random.hpp"
#include "support/instruction_sets.hpp"

namespace knell {
namespace {

RayHit shoot(const Geometry& geometry, Vec3 origin, Vec3 direction, float reach = 100, BodyId ignore = 0) {
  const Ray ray{origin, normalized(direction), reach, ignore};
  RayHit hit;
  geometry.cast({&ray, 1}, {&hit, 1});
  return hit;
}

MeshShape as_triangles(const MeshShape& boxes) {
  MeshShape shape;
  for (const MeshBox& box : boxes.boxes) std::ranges::copy(box_triangles(box), std::back_inserter(shape.triangles));
  return shape;
}

const MeshShape wooden_slab{.boxes = {{{2, -1, -1}, {3, 1, 1}, Material::wood}}};

TEST(MeshGeometry, GivesDistanceNormalMaterialAndBody) {
  MeshGeometry level;
  EXPECT_FALSE(shoot(level, {}, {1, 0, 0}));
  ASSERT_TRUE(level.add(wooden_slab, {}, 7));
  const RayHit hit = shoot(level, {}, {1, 0, 0});
  EXPECT_FLOAT_EQ(hit.distance, 2);
  EXPECT_EQ(hit.normal, (Vec3{-1, 0, 0}));
  EXPECT_EQ(hit.material, Material::wood);
  EXPECT_EQ(hit.body, 7U);
  EXPECT_FALSE(shoot(level, {}, {1, 0, 0}, 1.9F));
  EXPECT_FALSE(shoot(level, {}, {1, 0, 0}, 100, 7));
}

TEST(MeshGeometry, BoxesAreLeftFreelyAndTrianglesAreMetFromBothSides) {
  MeshGeometry solid, hollow;
  ASSERT_TRUE(solid.add(wooden_slab));
  ASSERT_TRUE(hollow.add(as_triangles(wooden_slab)));
  EXPECT_FALSE(shoot(solid, {2.5F, 0, 0}, {1, 0, 0}));
  EXPECT_FLOAT_EQ(shoot(hollow, {2.5F, 0, 0}, {1, 0, 0}).distance, 0.5F);
}

TEST(MeshGeometry, BoxTrianglesFaceOutward) {
  for (const MeshTriangle& triangle : box_triangles({{-1, -2, -3}, {1, 2, 3}})) {
    const auto& [a, b, c] = triangle.corners;
    EXPECT_GT(dot(cross(b - a, c - a), a), 0);
  }
}

TEST(MeshGeometry, BoxesPiecesAndTrianglesAgreeOnRandomRays) {
  Random random{5};
  const auto point = [&](float size) {
    return Vec3{random.uniform(-size, size), random.uniform(-size, size), random.uniform(-size, size)};
  };
  const Placement placement = Placement::turned({1, 2, 3}, 0.7F, {1, 0, -2});
  MeshShape boxes;
  MeshGeometry one_piece, many_pieces, triangles;
  for (int i = 0; i < 60; ++i) {
    const Vec3 corner = point(8);
    boxes.boxes.push_back({corner, corner + point(3)});  // The corners come in any order.
    ASSERT_TRUE(many_pieces.add(MeshShape{.boxes = {boxes.boxes.back()}}, placement));
  }
  ASSERT_TRUE(one_piece.add(boxes, placement));
  ASSERT_TRUE(triangles.add(as_triangles(boxes), placement));
  int hits = 0;
  for (int i = 0; i < 2000; ++i) {
    const Vec3 origin = normalized(point(1)) * 30;
    const Vec3 direction = point(6) - origin;
    const RayHit expected = shoot(triangles, origin, direction);
    for (const MeshGeometry* level : {&one_piece, &many_pieces}) {
      const RayHit hit = shoot(*level, origin, direction);
      ASSERT_EQ(bool{hit}, bool{expected});
      if (!hit) continue;
      ++hits;
      EXPECT_NEAR(hit.distance, expected.distance, 2e-3);
      EXPECT_NEAR(std::abs(dot(hit.normal, expected.normal)), 1, 1e-3);
    }
  }
  EXPECT_GT(hits, 1000);
}

TEST(MeshGeometry, ManyPiecesThatHaveMovedAreMetAsIfEachWereTriedInTurn) {
  Random random{6};
  const auto point = [&] { return Vec3{random.uniform(-60, 60), random.uniform(-9, 9), random.uniform(-60, 60)}; };
  const MeshPiece slab = *MeshPiece::build(wooden_slab);
  MeshGeometry level, lone;
  lone.add(slab);
  // Enough for a tree of three levels.
  std::vector<Vec3> places(17000);
  std::vector<PieceId> pieces(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) pieces[i] = level.add(slab, {.position = places[i] = point()});
  for (int round = 0; round < 40; ++round) {
    const Vec3 origin = point(), direction = round % 4 == 0 ? Vec3{0, 0, -1} : point();
    RayHit nearest;
    for (const Vec3 place : places)
      nearest.distance = std::min(nearest.distance, shoot(lone, origin - place, direction).distance);
    ASSERT_EQ(shoot(level, origin, direction).distance, nearest.distance) << round;
    for (std::size_t i = random.below(30); i < places.size(); i += 30)
      level.move(pieces[i], {.position = places[i] = point()});
  }
}

class Solids : public test::OnEachInstructionSet {};
INSTANTIATE_TEST_SUITE_P(, Solids, test::instruction_sets(), test::name_of_set);

TEST_P(Solids, AreMetAsIfEachWereTriedInTurn) {
  Random random{8};
  const auto point = [&](float size) {
    return Vec3{random.uniform(-size, size), random.uniform(-size, size), random.uniform(-size, size)};
  };
  // Few enough to be tried all at once, and enough for a tree.
  for (const std::size_t count : {37U, 700U}) {
    MeshShape shape;
    std::vector<MeshGeometry> lone(count);
    for (MeshGeometry& alone : lone) {
      const Vec3 corner = point(8);
      shape.boxes.push_back({corner, corner + point(3), random.chance(0.5F) ? Material::wood : Material::glass});
      ASSERT_TRUE(alone.add(MeshShape{.boxes = {shape.boxes.back()}}));
    }
    MeshGeometry level;
    ASSERT_TRUE(level.add(shape));
    for (int round = 0; round < 100; ++round) {
      const Vec3 origin = point(8), direction = round % 4 == 0 ? Vec3{0, -1, 0} : point(1);
      RayHit nearest;
      for (const MeshGeometry& alone : lone)
        nearest = std::min(nearest, shoot(alone, origin, direction, 9),
                           [](const RayHit& a, const RayHit& b) { return a.distance < b.distance; });
      const RayHit hit = shoot(level, origin, direction, 9);
      ASSERT_EQ(hit.distance, nearest.distance) << round;
      EXPECT_EQ(hit.normal, nearest.normal);
      EXPECT_EQ(hit.material, nearest.material);
    }
  }
}

TEST_P(Solids, ARayAlongAFaceMeetsOnlyABoxThatIsAheadOfIt) {
  MeshGeometry level;
  ASSERT_TRUE(level.add(wooden_slab));
  for (const float y : {-1.0F, 1.0F}) {
    EXPECT_EQ(shoot(level, {0, y, 0}, {1, 0, 0}).distance, 2);
    EXPECT_FALSE(shoot(level, {2.5F, y, 0}, {1, 0, 0}));
  }
  EXPECT_EQ(shoot(level, {3, 0, 0}, {-1, 0, 0}).distance, 0);
  EXPECT_EQ(shoot(level, {2, 0, 0}, {1, 0, 0}).distance, 0);
}

class Triangles : public test::OnEachInstructionSet {};
INSTANTIATE_TEST_SUITE_P(, Triangles, test::instruction_sets(), test::name_of_set);

TEST_P(Triangles, NoRayAimedAtAnEdgeOrACornerLeavesAClosedMesh) {
  constexpr std::size_t rings = 40;
  Random random{7};
  for (const auto& [centre, size] : {std::pair{Vec3{}, 1.0F}, {{3000, -200, 500}, 20}, {{}, 1e-3F}, {{}, 1e4F}}) {
    std::vector<Vec3> points;
    for (std::size_t ring = 0; ring <= rings; ++ring) {
      for (std::size_t step = 0; step < rings; ++step) {
        const float down = std::numbers::pi_v<float> * static_cast<float>(ring) / rings;
        const float round = 2 * std::numbers::pi_v<float> * static_cast<float>(step) / rings;
        const float out = ring % rings == 0 ? 0 : std::sin(down) * random.uniform(1, 1.02F);
        points.push_back(centre + Vec3{out * std::cos(round), std::cos(down), out * std::sin(round)} * size);
      }
    }
    MeshShape ball;
    for (std::size_t a = 0; a < rings * rings; ++a) {
      const std::size_t b = a / rings * rings + (a + 1) % rings;
      ball.triangles.push_back({{points[a], points[b], points[a + rings]}});
      ball.triangles.push_back({{points[b], points[a + rings], points[b + rings]}});
    }
    MeshGeometry level;
    ASSERT_TRUE(level.add(ball));
    for (const MeshTriangle& triangle : ball.triangles) {
      for (const float along : {0.0F, 0.5F, random.uniform(0, 1)}) {
        const Vec3 origin = centre + Vec3{random.uniform(-0.2F, 0.2F), 0, 0} * (size * along);
        const Vec3 way = lerp(triangle.corners[0], triangle.corners[2], along) - origin;
        ASSERT_NEAR(shoot(level, origin, way, 3 * size).distance, length(way), 1e-3F * size) << size;
      }
    }
  }
}

TEST_P(Triangles, AreMetAsIfEachWereTriedInTurn) {
  Random random{8};
  const auto point = [&] { return Vec3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)}; };
  MeshShape soup;
  for (int i = 0; i < 3000; ++i) {
    const Vec3 at = point() * 10;
    const float size = i % 500 == 0 ? 20 : 1;
    soup.triangles.push_back({{at, at + point() * size, at + point() * size}, static_cast<Material>(i)});
  }
  soup.triangles.resize(3100, soup.triangles.back());
  MeshGeometry level;
  ASSERT_TRUE(level.add(soup));
  for (int i = 0; i < 100; ++i) {
    const Vec3 origin = point() * 9, way = normalized(point());
    RayHit nearest;
    for (const auto& [corners, material] : soup.triangles) {
      const Vec3 a = corners[0] - origin, b = corners[1] - origin, c = corners[2] - origin;
      const auto [low, high] = std::minmax({dot(way, cross(a, b)), dot(way, cross(b, c)), dot(way, cross(c, a))});
      const float reach = dot(a, cross(b - a, c - a)) / dot(way, cross(b - a, c - a));
      if (low * high > 0 && reach > 0 && reach < nearest.distance) nearest = {.distance = reach, .material = material};
    }
    const RayHit hit = shoot(level, origin, way);
    EXPECT_EQ(hit.material, nearest.material) << i;
    EXPECT_NEAR(std::min(hit.distance, 99.0F), std::min(nearest.distance, 99.0F), 1e-3) << i;
  }
}

TEST_P(Triangles, AFloorOfAnySizeIsAsFarAsItIs) {
  MeshGeometry level;
  ASSERT_TRUE(level.add(as_triangles({.boxes = {{{-5e4F, -1, -5e4F}, {5e4F, 0, 5e4F}}}})));
  EXPECT_NEAR(shoot(level, {3, 3e-4F, 7}, {4, -3, 0}).distance, 5e-4F, 1e-8);
  EXPECT_FALSE(shoot(level, {3, 3e-4F, 7}, {4, 3, 0}));
}

TEST(MeshGeometry, ATinyTriangleHasItsOwnNormalAndMaterial) {
  MeshShape shape = as_triangles(wooden_slab);
  shape.triangles.insert(shape.triangles.begin() + 5, {{{{0, 0, 0}, {0, 1e-5F, 0}, {0, 0, 1e-5F}}}, Material::glass});
  MeshGeometry level;
  ASSERT_TRUE(level.add(shape));
  const RayHit hit = shoot(level, {-1e-3F, -1e-3F + 2e-6F, 2e-6F}, {1, 1, 0});
  EXPECT_EQ(hit.material, Material::glass);
  EXPECT_FLOAT_EQ(std::abs(hit.normal.x), 1);
  EXPECT_EQ(shoot(level, {5, 0, 0}, {-1, 0, 0}).material, Material::wood);
}

TEST(MeshGeometry, PiecesMoveTurnAndGo) {
  MeshGeometry level;
  const MeshPiece slab = *MeshPiece::build(wooden_slab);
  for (int i = 1; i <= 20; ++i) level.add(slab, {.position = {0, 5.0F * static_cast<float>(i), 0}});
  const PieceId door = level.add(slab);
  for (float x = 0; x < 10; x += 0.25F) {
    level.move(door, {.position = {x, 0, 0}});
    EXPECT_NEAR(shoot(level, {}, {1, 0, 0}).distance, 2 + x, 1e-5);
  }
  level.move(door, Placement::turned({0, 1, 0}, std::numbers::pi_v<float> / 2));
  EXPECT_FALSE(shoot(level, {}, {1, 0, 0}));
  EXPECT_NEAR(shoot(level, {}, {0, 0, -1}).distance, 2, 1e-5);
  level.remove(door);
  level.remove(door);
  level.move(door, {});
  EXPECT_FALSE(shoot(level, {}, {0, 0, -1}));
  EXPECT_FALSE(shoot(level, {}, {1, 0, 0}));
  EXPECT_TRUE(shoot(level, {0, 5, 0}, {1, 0, 0}));
}

TEST(MeshGeometry, AHitNamesAPartWhosePoseIsKnownUntilItGoes) {
  MeshGeometry level;
  const PieceId slab = *level.add(wooden_slab);
  const PartId part = shoot(level, {}, {1, 0, 0}).part;
  level.move(slab, {{1, 2, 3}, {0, 3, 0, 4}});
  const PartPose pose = level.pose(part).value_or(PartPose{});
  EXPECT_EQ(pose.position, (Vec3{1, 2, 3}));
  EXPECT_EQ(pose.rotation, (std::array{0.0F, 0.6F, 0.0F, 0.8F}));
  level.remove(slab);
  EXPECT_FALSE(level.pose(part));
}

TEST(MeshGeometry, ChangesCoverEveryOldAndNewPlaceForEachReader) {
  MeshGeometry level;
  std::array<ChangedBox, 4> boxes;
  std::uint64_t often = 0, seldom = 0;
  const auto covers = [&](std::size_t count, Vec3 place) {
    return std::any_of(boxes.data(), boxes.data() + count, [&](const ChangedBox& box) {
      return box.min.x <= place.x + 2 && box.max.x >= place.x + 3 && box.min.z <= place.z - 1 &&
             box.max.z >= place.z + 1;
    });
  };
  const MeshPiece slab = *MeshPiece::build(wooden_slab);
  Random random{9};
  std::vector<std::pair<PieceId, Vec3>> pieces;
  for (int round = 0; round < 200; ++round) {
    std::vector<Vec3> touched{{random.uniform(0, 99), 0, random.uniform(0, 99)}};
    pieces.emplace_back(level.add(slab, {touched[0]}), touched[0]);
    for (auto& [piece, place] : pieces) {
      if (random.chance(0.05F)) touched.insert(touched.end(), {place, place += Vec3{1, 0, 2}});
      level.move(piece, {place});
    }
    const std::size_t count = level.changes(often, boxes).value_or(0);
    EXPECT_EQ(count, std::min(boxes.size(), touched.size() / 2 + 1));
    for (const Vec3 place : touched) ASSERT_TRUE(covers(count, place)) << round;
    EXPECT_FALSE(covers(count, {-50, 0, 0}));
    EXPECT_EQ(level.changes(often, boxes), 0U);
  }
  level.remove(pieces[0].first);
  EXPECT_TRUE(covers(level.changes(often, boxes).value_or(0), pieces[0].second));
  const std::size_t count = level.changes(seldom, boxes).value_or(0);
  for (const auto& [piece, place] : pieces) EXPECT_TRUE(covers(count, place));
}

TEST(MeshGeometry, APieceHandedOverAsBytesIsMetAlike) {
  Random random{10};
  const auto point = [&] { return Vec3{random.uniform(-5, 5), random.uniform(-5, 5), random.uniform(-5, 5)}; };
  MeshShape shape = wooden_slab;
  for (int i = 0; i < 400; ++i) shape.triangles.push_back({{point(), point(), point()}, static_cast<Material>(i)});
  const MeshPiece piece = *MeshPiece::build(shape);
  struct alignas(64) Memory {
    std::array<std::byte, 100000> bytes;
  };
  const auto memory = std::make_shared<Memory>();
  for (const std::size_t offset : {0, 1}) {
    const std::span bytes = std::span{memory->bytes}.subspan(offset, piece.to_bytes({}));
    piece.to_bytes(bytes);
    MeshGeometry built, handed;
    built.add(piece);
    handed.add(*MeshPiece::from_bytes(bytes, memory));
    EXPECT_EQ(memory.use_count(), offset == 0 ? 2 : 1);
    for (int i = 0; i < 300; ++i) {
      const Vec3 origin = point(), way = point();
      EXPECT_EQ(shoot(handed, origin, way).distance, shoot(built, origin, way).distance);
      EXPECT_EQ(shoot(handed, origin, way).material, shoot(built, origin, way).material);
    }
    EXPECT_FALSE(MeshPiece::from_bytes(bytes.first(bytes.size() - 1)));
    std::ranges::fill(bytes.subspan(100), std::byte{1});
    EXPECT_FALSE(MeshPiece::from_bytes(bytes));
  }
}

TEST(MeshGeometry, RefusesNumbersThatAreNotFinite) {
  MeshGeometry level;
  EXPECT_FALSE(level.add(MeshShape{.boxes = {{{0, NAN, 0}, {1, 1, 1}}}}));
  EXPECT_FALSE(level.add(wooden_slab, {.rotation = {0, 0, 0, 0}}));
  const PieceId slab = *level.add(wooden_slab);
  level.move(slab, {.position = {INFINITY, 0, 0}});
  EXPECT_TRUE(shoot(level, {}, {1, 0, 0}));
  EXPECT_FALSE(shoot(level, {NAN, 0, 0}, {1, 0, 0}));
}

TEST(MeshGeometry, AnotherThreadMayBuildAndChangePiecesDuringRays) {
  MeshGeometry level;
  ASSERT_TRUE(level.add(wooden_slab));
  std::atomic<bool> done = false;
  std::thread loader{[&] {
    for (int i = 0; i < 50; ++i) {
      const PieceId piece = *level.add(as_triangles(wooden_slab), {.position = {4, 0, 0}});
      level.move(piece, {.position = {9, 0, 0}});
      if (i % 2 == 0) level.remove(piece);
    }
    done = true;
  }};
  do {
    EXPECT_FLOAT_EQ(shoot(level, {}, {1, 0, 0}).distance, 2);
  } while (!done);
  loader.join();
  EXPECT_FLOAT_EQ(shoot(level, {4, 0, 0}, {1, 0, 0}).distance, 7);
}

}  // namespace
}  // namespace knell
