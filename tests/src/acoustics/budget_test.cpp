#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <thread>

#include "levels.hpp"
#include "support/house.hpp"

namespace knell::test {
namespace {

/// Counts rays for itself, and lets a test step in before each batch.
class WatchedGeometry final : public Geometry {
 public:
  explicit WatchedGeometry(std::shared_ptr<const Geometry> inner) : inner_(std::move(inner)) {}
  void cast(std::span<const Ray> rays, std::span<RayHit> hits) const override {
    if (before) before();
    count += static_cast<int>(rays.size());
    inner_->cast(rays, hits);
    if (after) after(rays[0], hits[0]);
  }
  std::optional<std::size_t> changes(std::uint64_t& cursor, std::span<ChangedBox> boxes) const override {
    return tells_changes ? inner_->changes(cursor, boxes) : std::nullopt;
  }

  bool tells_changes = false;
  mutable std::atomic<int> count = 0;
  std::function<void()> before;
  std::function<void(const Ray&, RayHit&)> after;

 private:
  std::shared_ptr<const Geometry> inner_;
};

TEST(Budget, GuardsWhoAskOneAtATimeShareANoisesSolution) {
  const House house{2};
  Random random{2};
  const auto level = std::make_shared<WatchedGeometry>(house.geometry());
  level->tells_changes = true;
  AcousticRig rig{level, {}};
  std::vector<Hearer> guards(50);
  for (Hearer& guard : guards) guard.position = house.random_point(random);
  const Noise noise{house.random_point(random)}, other{house.random_point(random)};
  std::vector<NoiseHeard> together(guards.size()), singly(guards.size());
  for (const Noise& each : {noise, other, noise, other}) rig.face().heard_by(each, guards, together);
  level->count = 0;
  rig.face().heard_by(noise, guards, together);
  const int rays_together = level->count;
  rig.face().heard_by(other, guards, singly);
  level->count = 0;
  for (std::size_t i = 0; i < guards.size(); ++i) {
    rig.face().heard_by(noise, {&guards[i], 1}, {&singly[i], 1});
    EXPECT_NEAR(singly[i].gain_db, together[i].gain_db, 0.01) << i;
    EXPECT_NEAR(singly[i].distance, together[i].distance, 0.01) << i;
  }
  EXPECT_LT(level->count, 1.5 * rays_together);
}

TEST(Budget, TheCapIsHardHoweverManySoundsPlay) {
  for (const int budget : {1024, 160, min_ray_budget}) {
    const House house{3};
    Random random{3};
    const auto level = std::make_shared<WatchedGeometry>(house.geometry());
    const std::vector<Vec3> walk = house.walk(200, 0.08F, random);
    AcousticRig rig{level, walk[0]};
    rig.face().set_settings({.ray_budget = budget});
    for (int i = 0; i < 2000; ++i) rig.add(house.random_point(random));
    rig.update();
    for (const Vec3 step : walk) {
      rig.listener.position = step;
      const int before = level->count;
      rig.update();
      ASSERT_LE(level->count - before, budget);
      ASSERT_EQ(level->count - before, rig.face().rays().last_update);
    }
    EXPECT_EQ(rig.face().rays().total, static_cast<std::uint64_t>(level->count));
  }
}

TEST(Budget, At160TheMostAudibleGoFirstAndTheRestKeepTheirValue) {
  const auto level = solid_level(two_rooms());
  const PieceId leaf = *level->add(MeshShape{.boxes = {door_leaf}});
  AcousticRig rig{level, {-3, 1.5F, 0}};
  rig.face().set_settings({.ray_budget = 160});
  Random random{1};
  for (int i = 0; i < 1000; ++i) rig.add({random.uniform(1, 2) + (i < 32 ? 0.0F : 3.5F), 1, random.uniform(-2, 0)});
  for (int update = 0; update < 90; ++update) {
    rig.update();
    ASSERT_TRUE(std::ranges::all_of(rig.arrivals, [](const Arrival& arrival) { return arrival.gain < 0.22F; }));
  }
  const auto muffled = [&] {
    return std::count_if(rig.arrivals.begin(), rig.arrivals.begin() + 32, std::mem_fn(&Arrival::muffled));
  };
  level->move(leaf, {.position = {0, 0, 1}});
  rig.run(2);
  EXPECT_EQ(muffled(), 0);
  level->move(leaf, {});
  rig.run(1);
  EXPECT_EQ(muffled(), 32);
}

TEST(Budget, AListenerThatIsMerelyFastDoesNotSettleInEveryUpdate) {
  const auto level = std::make_shared<WatchedGeometry>(solid_level({ground()}));
  AcousticRig rig{level, {0, 2, 0}};
  for (int update = 0; update < 50; ++update) {
    rig.listener.position.x += 3;
    level->count = 0;
    rig.update();
    ASSERT_TRUE(update < 2 || level->count <= 1024);
  }
}

TEST(Budget, EachEffectHasItsOwnSwitch) {
  struct Heard {
    Arrival hidden, in_sight;
    float late_energy;
  };
  const auto heard_with = [](const AcousticSettings& settings) {
    AcousticRig rig{solid_level(shell({-16, 0, -4}, {6, 3, 4}, Material::carpet) + partition(2, 4, 3)), {-3, 1.5F, -2}};
    rig.add({3, 1.5F, -2});
    rig.add({-4, 1.5F, -1});
    rig.run(0.5F);
    rig.face().set_settings(settings);
    rig.run(3);
    return Heard{rig.arrivals[0], rig.arrivals[1], rig.late_energy(0)};
  };
  const Heard no_paths = heard_with({.paths = false});
  EXPECT_TRUE(no_paths.hidden.muffled && no_paths.hidden.distance == 6 && no_paths.late_energy > 0);
  const Arrival no_walls = heard_with({.occlusion = false}).hidden;
  EXPECT_EQ(no_walls.bands, all_bands(1));
  EXPECT_GT(no_walls.position.z, 1);
  const Heard dry = heard_with({.reverb = false});
  EXPECT_TRUE(dry.late_energy == 0 && dry.in_sight.reflections >= 0);
  EXPECT_EQ(heard_with({.reverb = false, .echoes = false}).in_sight.reflections, -1);
}

TEST(Jobs, TheBudgetedRaysRunOnlyInTheJobAndGiveTheSameWay) {
  const auto inner = solid_level(two_rooms());
  const PieceId leaf = *inner->add(MeshShape{.boxes = {door_leaf}});
  const auto level = std::make_shared<WatchedGeometry>(inner);
  AcousticRig rig{level, {-3, 1.5F, -2}};
  rig.face().set_job_mode(true);
  rig.add({3.2F, 1.5F, -2});
  rig.update();
  inner->remove(leaf);
  for (int update = 0; update < 60; ++update) {
    std::thread{[&] { rig.face().run_job(); }}.join();
    level->count = 0;
    rig.face().run_job();
    rig.update();
    ASSERT_EQ(level->count, 0);
  }
  EXPECT_NEAR(rig.arrivals[0].distance, 2 * std::hypot(3, 3.55) + 0.2, 0.2);
}

TEST(Jobs, AnUpdateDoesNotWaitForOneAndStillMufflesANewSound) {
  const auto level = std::make_shared<WatchedGeometry>(solid_level({wall_at(2, 0.3F)}));
  AcousticRig rig{level, {}};
  rig.face().set_job_mode(true);
  rig.update();
  std::promise<void> started, may_finish;
  std::atomic<bool> is_first = true;
  level->before = [&] {
    if (!is_first.exchange(false)) return;
    started.set_value();
    may_finish.get_future().wait();
  };
  std::thread job{[&] { rig.face().run_job(); }};
  started.get_future().wait();
  rig.add({5, 0, 0});
  rig.run(0.1F);
  EXPECT_NEAR(rig.arrivals[0].gain, 0.1, 1e-3);
  may_finish.set_value();
  job.join();
  rig.update();
  EXPECT_NEAR(rig.arrivals[0].gain, 0.1, 1e-3);
}

TEST(Questions, AGameMayAskHowAPointWouldBeHeard) {
  AcousticRig rig{solid_level(two_rooms()), {-3, 1.5F, -2}};
  rig.update();
  const Hearing near = rig.face().hear({-5, 1.5F, -2}), round = rig.face().hear({3.2F, 1.5F, -2});
  const Hearing outside = rig.face().hear({-9, 1.5F, -2});
  EXPECT_FLOAT_EQ(near.gain, 0.5F);
  EXPECT_TRUE(round.round_corner && !round.muffled);
  EXPECT_NEAR(round.distance, 9.5, 0.1);
  EXPECT_GT(round.gain, 2 * 0.21 / 6.2) << "twice what the wall passes";
  EXPECT_LT(degrees_between(round.direction, {3, 0, 3.55F}), 3);
  EXPECT_TRUE(outside.muffled && !outside.round_corner);
  EXPECT_FALSE(rig.face().propagation({-9, 1.5F, -2}).path);
  EXPECT_NEAR(rig.face().propagation({3.2F, 1.5F, -2}).path.value().length, 9.5, 0.2);
  EXPECT_EQ(rig.face().hear({NAN, 0, 0}).gain, 0);
  EXPECT_LE(rig.face().hear({3, 1, -2}, {NAN, INFINITY}).gain, 1);
}

TEST(Questions, AllGoesInAndComesOutInTheGamesOwnSpace) {
  const Space space{.up = Space::Up::z, .left_handed = true, .metres_per_unit = 0.01F};
  Boxes boxes = two_rooms();
  for (MeshBox& box : boxes) box = {space.to_game(box.min), space.to_game(box.max), box.material};
  AcousticRig rig{solid_level(boxes), {-3, 1.5F, -2}, {}, 1, space};
  rig.add({3.2F, 1.5F, -2});
  rig.run(0.5F);
  const Propagation found = rig.propagation(0);
  EXPECT_NEAR(found.walls.at(0).thickness, 0.2, 1e-3);
  EXPECT_NEAR(found.path->length, 9.5, 0.2);
  EXPECT_LT(distance(found.path->points.at(0), {0, 155, 150}), 35);
  EXPECT_LT(distance(rig.face().room().openings.at(0).position, {0, 200, 150}), 20);
  EXPECT_NEAR(rig.face().room().ceiling.value(), 1.5, 1e-3);
  std::array<int, 5> kinds{};
  for (const DebugLine& line : rig.face().debug_lines()) {
    ++kinds[static_cast<std::size_t>(line.kind)];
    EXPECT_GT(line.from.z, 100);
  }
  EXPECT_TRUE(kinds[0] == 0 && kinds[1] == 1 && kinds[2] >= 2 && kinds[3] >= 3 && kinds[4] == 1);
}

TEST(Hosts, NonsenseFromOneNeverReachesTheMix) {
  const auto level = std::make_shared<WatchedGeometry>(solid_level(two_rooms()));
  Random random{4};
  level->after = [&](const Ray&, RayHit& hit) {
    const std::array distances{NAN, -1.0F, 0.0F, 1e30F};
    if (random.chance(0.1F)) hit.distance = distances[random.below(4)];
    if (random.chance(0.1F)) hit.normal = random.chance(0.5F) ? Vec3{} : Vec3{NAN, 3, 0};
    if (random.chance(0.1F)) hit.material = Material{60000};
  };
  AcousticRig rig{level, {-3, 1.5F, -2}};
  for (const Vec3 place : {Vec3{3, 1, -2}, Vec3{-3, 1.5F, -2}, Vec3{0.1F, 1, 0}, Vec3{1e9F, 0, 0}}) rig.add(place);
  for (int update = 0; update < 300; ++update) {
    rig.update();
    for (const Arrival& arrival : rig.arrivals) {
      ASSERT_TRUE(is_finite(arrival.position) && arrival.gain <= 4 && arrival.bands[6] >= 0 && arrival.distance >= 0);
    }
    for (std::size_t i = 0; i < 4; ++i)
      ASSERT_TRUE(rig.late_energy(i) <= 10 && rig.reverb_of(i).tail.rt60[0] <= 60) << update;
  }
}

TEST(Hosts, TheSameSeedGivesTheSameArrivals) {
  const auto run = [] {
    const House house{5};
    Random random{5};
    AcousticRig rig{house.geometry(), house.random_point(random)};
    for (int i = 0; i < 50; ++i) rig.add(house.random_point(random));
    rig.run(1);
    std::vector<float> numbers{rig.reverb_of(0).tail.rt60[0]};
    for (const Arrival& arrival : rig.arrivals) numbers.insert(numbers.end(), {arrival.gain, arrival.position.x});
    return numbers;
  };
  EXPECT_EQ(run(), run());
}

}  // namespace
}  // namespace knell::test
