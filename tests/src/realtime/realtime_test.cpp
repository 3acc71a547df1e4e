#include <gtest/gtest.h>

#include <mutex>

#include "knell/live_sound.hpp"
#include "knell/loudness.hpp"
#include "knell/mesh.hpp"
#include "knell/mix.hpp"
#include "knell/random.hpp"
#include "src/realtime/trap.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

/// Two stone rooms, with a doorway between.
std::shared_ptr<Geometry> two_rooms() {
  const auto stone = [](Vec3 min, Vec3 max) { return MeshBox{min, max, Material::stone}; };
  auto geometry = std::make_shared<MeshGeometry>();
  EXPECT_TRUE(geometry->add(MeshShape{.boxes = {stone({-6, -2, -6}, {6, -1.7F, 6}), stone({-6, 2, -6}, {6, 2.3F, 6}),
                                                stone({-6.3F, -2, -6}, {-6, 2, 6}), stone({6, -2, -6}, {6.3F, 2, 6}),
                                                stone({-6, -2, -6.3F}, {6, 2, -6}), stone({-6, -2, 6}, {6, 2, 6.3F}),
                                                stone({1, -2, -6}, {1.2F, 2, 5})}}));
  return geometry;
}

/// Every part of a bus's chain, a ceiling and a meter.
void give_a_full_mix(Engine& engine) {
  const BusSettings all{.high_pass = 100,
                        .low_pass = Curve{"depth", {{0, 9000}, {1, 500}}},
                        .drive = 2,
                        .eq = {{.gain_db = 3}},
                        .compressor = BusCompressor{},
                        .delay = BusDelay{},
                        .duck = {{.by = Category::voice}}};
  EXPECT_TRUE(engine.set_mix({.ceiling_db = -6, .categories = {{Category::effects, all}}}));
  engine.add_tap(std::make_shared<LoudnessMeter>(engine.rate()));
}

}  // namespace

TEST(Realtime, TheTrapCatchesAllocationsAndLocks) {
  Trapped trapped;
  std::mutex mutex;
  {
    const Trap trap{trapped};
    const std::scoped_lock lock{mutex};
    white_noise(0.01);
  }
  EXPECT_EQ(trapped, (Trapped{1, 1, 1}));
}

TEST(Realtime, RenderNeverAllocatesFreesOrLocks) {
  Rig rig{{.voices = 24}};
  Engine& engine = rig.engine;
  engine.set_geometry(two_rooms());
  give_a_full_mix(engine);
  engine.set_narrow_range(true);
  const Sound long_sound = mono_sound(white_noise(3));
  LiveSound live;
  engine.play(live.sound(), {.position = Vec3{1, 0, 0}, .category = Category::voice});
  Random random{9};
  Signal out(800 * 8);
  Trapped trapped;
  double energy = 0;
  for (int frame = 0; frame < 300; ++frame) {
    // Each sound is dropped at once, so that the engine holds its last reference.
    const Sound sound = frame % 7 == 0 ? Sound::from_decoder([&] { return long_sound.open(); }, Storage::stream)
                                       : mono_sound(white_noise(0.2, 22050), 22050);
    const Voice voice = engine.play(
        sound, {.position = Vec3{random.uniform(-5, 5), 0, random.uniform(-5, 5)}, .pitch = random.uniform(0.5F, 9)});
    if (frame % 5 == 0) engine.seek(voice, 0.1);
    if (frame % 30 == 0) engine.set_mode(static_cast<OutputMode>(frame / 30 % 7));
    engine.set_low_pass(Category::effects, random.uniform(200, 30000));
    live.push(white_noise(0.016));
    engine.update(1.0 / 60);
    const Trap trap{trapped};
    engine.render(out, 8);
    energy += rms(out);
  }
  EXPECT_EQ(trapped, Trapped{});
  EXPECT_GT(energy, 1);
}

TEST(Realtime, SteadyPlayingAndUpdatingAllocateNothing) {
  Rig rig{{.mode = OutputMode::hrtf, .voices = 16}};
  Engine& engine = rig.engine;
  engine.set_geometry(two_rooms());
  give_a_full_mix(engine);
  const std::array sounds{Sound::zzfx("zzfx(...[,,925,.04,.3,.6,1,.3,,6.27,-184,.09,.17])"),
                          Sound::variations({mono_sound(white_noise(0.1)), mono_sound(white_noise(0.2))}),
                          mono_sound(white_noise(0.5), 48000, {.max_copies = 3, .min_gap = 0.05F}),
                          Sound::failed({"broken"})};
  Random random{9};
  Signal out(1600);
  const auto run = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      for (const Sound& sound : sounds)
        engine.play(sound, {.position = Vec3{random.uniform(-5, 5), 0, random.uniform(-5, 5)},
                            .caption = "A caption too long for a short string"});
      engine.set_parameter("depth", random.uniform());
      engine.set_listener({.position = {std::sin(static_cast<float>(frame) / 30), 0, 0}});
      engine.update(1.0 / 60);
      engine.render(out);
      EXPECT_FALSE(engine.cues().empty());
    }
  };
  run(2);
  Trapped trapped;
  {
    const Trap trap{trapped};
    run(300);
  }
  EXPECT_EQ(trapped.allocations, 0);
  EXPECT_EQ(trapped.frees, 0);
}

}  // namespace knell::test
