#include <gtest/gtest.h>

#include <array>

#include "../../../examples/other_physics/fem_sounds.hpp"
#include "listening.hpp"

namespace knell::test {
namespace {

/// A toy solver with reports of FEMFX's shape. A rubber block falls on a glass one, which breaks, and then on the
/// floor.
struct ToyFemScene {
  struct DistanceContact {
    unsigned objectIdA = 0, objectIdB = 1, tetIdA = 0, tetIdB = 0;
    std::array<float, 4> posBaryA{}, posBaryB{};
    Vec3 normal{0, 1, 0};
  };
  struct Fracture {
    unsigned objectId = 1, numFractureFaces = 24;
  };

  void step() {
    speed_before = speed;
    speed = height > 0 ? speed + 9.81F / 60 : 0;
    height = std::max(height - speed / 60, 0.0F);
    hit = !broken && height < 1;
    broken |= hit;
    if (hit) speed = 0;
  }

  std::vector<DistanceContact> contacts() const { return std::vector<DistanceContact>(hit ? 3 : 0); }
  std::vector<Fracture> fractures() const { return std::vector<Fracture>(hit ? 1 : 0); }
  static std::array<unsigned, 2> objects() { return {0, 1}; }
  static ContactBody body(unsigned id) { return {id + 1, id == 0 ? Material::rubber : Material::glass, 20, 0.5F}; }
  float lowest(unsigned id) const { return id == 0 ? height : 0; }
  Vec3 centre(unsigned id) const { return {0, lowest(id) + 0.25F, -3}; }
  Vec3 velocity(unsigned id) const { return {0, id == 0 ? -speed : 0, 0}; }
  Vec3 position(unsigned id, unsigned /*tet*/, std::span<const float> /*weights*/) const { return {0, lowest(id), -3}; }
  Vec3 velocity_before(unsigned id, unsigned /*tet*/, std::span<const float> /*weights*/) const {
    return {0, id == 0 ? -speed_before : 0, 0};
  }

  float height = 2, speed = 0, speed_before = 0;
  bool hit = false, broken = false;
};

TEST(OtherEngines, TheExampleHearsContactsFracturesAndLandings) {
  Listening heard;
  ToyFemScene scene;
  FemSounds<ToyFemScene> sounds;
  heard.run(2, [&] {
    scene.step();
    sounds.report(scene, heard.engine.physics());
  });
  const double one_metre = std::sqrt(2 / 9.81);
  const std::vector<HeardEvent> hits = heard.of(CueKind::impact);
  ASSERT_EQ(hits.size(), 4U);  // Two materials twice.
  for (const auto& [material, time] : {std::pair(Material::rubber, one_metre), std::pair(Material::glass, one_metre),
                                       std::pair(Material::stone, 2 * one_metre)}) {
    const auto first = std::ranges::find(hits, material, &HeardEvent::material);
    ASSERT_NE(first, hits.end());
    EXPECT_NEAR(first->time, time, 0.04);
  }
  EXPECT_EQ(heard.of(CueKind::breakage).size(), 1U);
}

}  // namespace
}  // namespace knell::test
