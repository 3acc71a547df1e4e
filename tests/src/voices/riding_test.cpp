// Rooms that move with their listener, in a live game: uneven frames, a ray budget, and no settling at once.

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "hut.hpp"
#include "knell/physics.hpp"
#include "knell/random.hpp"
#include "src/acoustics/levels.hpp"

namespace knell::test {
namespace {

/// A listener in a vessel, each of whose boxes is a piece of its own.
class Ride {
 public:
  /// Where the vessel is at each time.
  using Course = std::function<Vec3(float)>;

  Ride(const Boxes& vessel, Vec3 ears, const Boxes& outside = {}) : level_(solid_level(outside)), ears_(ears) {
    for (const MeshBox& box : vessel) pieces_.push_back(*level_->add(MeshShape{.boxes = {box}}));
    engine.set_geometry(level_);
  }

  void play(Vec3 place, const Sound& sound = looping_noise()) {
    place_ = place;
    voice_ = engine.play(sound, {.position = place});
  }
  /// From 20 to 200 frames a second. `each_frame` is told the time before each update.
  Take run(float seconds, const Course& course, const std::function<void(float)>& each_frame = {}) {
    Take take;
    Random random{3};
    for (std::size_t done = 0, last = 0; static_cast<float>(done) < seconds * 48000; done += last) {
      const float time = static_cast<float>(done) / 48000;
      const Vec3 offset = course(time);
      for (const PieceId piece : pieces_) level_->move(piece, {offset});
      engine.set_listener({.position = ears_ + offset});
      if (voice_) engine.set_position(*voice_, place_ + offset);
      if (each_frame) each_frame(time);
      engine.update(static_cast<double>(last) / 48000);
      last = 240 + random.below(random.chance(0.1F) ? 2160 : 800);
      take.interleaved.resize(2 * (done + last));
      engine.render(std::span{take.interleaved}.last(2 * last));
    }
    return take;
  }

  Engine engine;

 private:
  std::shared_ptr<MeshGeometry> level_;
  std::vector<PieceId> pieces_;
  std::optional<Voice> voice_;
  Vec3 ears_, place_{};
};

Ride::Course steady(Vec3 velocity, float from = 0) {
  return [=](float time) { return velocity * std::max(time - from, 0.0F); };
}

double level_db(const Take& take, double from, double to) {
  return db(std::hypot(rms(between(take.left(), from, to)), rms(between(take.right(), from, to))));
}

TEST(Riding, ASoundThroughADoorIsAsLoudAsAtRest) {
  const Ride::Course origin_shift = [](float time) { return Vec3{0, 0, time < 1.5F ? 0.0F : 1000.0F}; };
  for (const bool has_reverb : {true, false}) {
    const auto heard = [&](const Ride::Course& course) {
      Ride ride{two_rooms(), {-3, 1.7F, -2}};
      ride.engine.acoustics().set_settings({.reverb = has_reverb, .echoes = has_reverb});
      ride.play({3, 1.5F, -2});
      return ride.run(2.5F, course);
    };
    const Take still = heard(steady({}));
    int trial = 0;
    for (const Ride::Course& course : {steady({0, 0, -10}), steady({80, 0, 0}), steady({0, 0, -30}, 1), origin_shift}) {
      const Take moving = heard(course);
      for (double at = 0.5; at < 2.4; at += 0.2)
        EXPECT_NEAR(level_db(moving, at, at + 0.2), level_db(still, at, at + 0.2), has_reverb ? 2 : 0.5)
            << trial << " at " << at;
      ++trial;
    }
  }
}

TEST(Riding, ASealedCabinRingsAsAtRestWhateverIsOutside) {
  const auto rt60 = [](const Boxes& cabin, const Boxes& outside, Vec3 velocity) {
    Ride ride{cabin, {}, outside};
    ride.run(2, steady(velocity));
    return ride.engine.acoustics().room().rt60[3];
  };
  const Boxes lift = shell({-1.5F, -1.7F, -6}, {1.5F, 0.8F, 6}, Material::wood);
  const Boxes cab = shell({-0.8F, -0.8F, -1}, {0.8F, 0.3F, 1.2F}, Material::metal);
  EXPECT_NEAR(rt60(lift, {}, {0, 6, 0}) / rt60(lift, {}, {}), 1, 0.1);
  EXPECT_NEAR(rt60(cab, shell({-5, -2, -400}, {5, 4, 50}), {0, 0, -30}) / rt60(cab, {}, {}), 1, 0.1);
}

TEST(Riding, AnImpactOnDeckRingsAsAtRest) {
  const auto heard = [](Vec3 velocity) {
    Ride ride{{{{-3, -0.3F, -6}, {3, 0, 3}, Material::rubber}}, {0, 1.7F, 0}};
    bool has_hit = false;
    return ride.run(0.8F, steady(velocity), [&](float time) {
      if (time < 0.4F || std::exchange(has_hit, true)) return;
      ride.engine.physics().report(Contact{.a = {1, Material::metal, 10, 0.5F},
                                           .b = {.material = Material::metal},
                                           .point = Vec3{0, 0, 2} + velocity * time,
                                           .normal = {0, 1, 0},
                                           .velocity = {0, -4, 0},
                                           .carried = velocity});
    });
  };
  const Take still = heard({}), moving = heard({0, 0, -10});
  const auto hz = [](const Take& take) { return dominant_hz(between(take.left(), 0.5, 0.8)); };
  EXPECT_NEAR(1200 * std::log2(hz(moving) / hz(still)), 0, 5);
  EXPECT_GT(level_db(still, 0.6, 0.8), -100);
  EXPECT_NEAR(level_db(moving, 0.6, 0.8), level_db(still, 0.6, 0.8), 1);
}

TEST(Riding, AVansMotorGoesToItsDriverOrToAPlayerByTheRoadWhoeverHearsItBetter) {
  const auto heard = [](bool has_driver, bool has_bystander) {
    const Vec3 roadside{1.6F, 1.7F, -14};
    Ride ride{shell({-1, 0.6F, -2}, {1, 2, 2}, Material::glass), {-0.4F, 1.4F, -1}, {ground(Material::gravel)}};
    ride.play({0, 0.7F, -2.6F}, looping_tone(1000));
    return ride.run(4.5F, steady({0, 0, -5}, 1), [&](float) {
      if (has_bystander) ride.engine.listener_at(has_driver ? 1 : 0).set({.position = roadside});
    });
  };
  const Take driver = heard(true, false), bystander = heard(false, true), both = heard(true, true);
  const auto expect_as = [&](const Take& better, const Take& worse, double at) {
    EXPECT_GT(level_db(better, at, at + 0.3), level_db(worse, at, at + 0.3) + 4) << at;
    EXPECT_NEAR(level_db(both, at, at + 0.3), level_db(better, at, at + 0.3), 1.5) << at;
  };
  expect_as(driver, bystander, 0.1);
  expect_as(bystander, driver, 3);
  expect_as(driver, bystander, 4.2);
}

}  // namespace
}  // namespace knell::test
