#include <gtest/gtest.h>

#include "src/realtime/trap.hpp"
#include "support/rig.hpp"

namespace knell::test {

TEST(Realtime, LayersRepeatsAndWaitsAllocateNothing) {
  Rig rig;
  Engine& engine = rig.engine;
  const Sound noise = mono_sound(white_noise(0.2)),
              takes = Sound::variations({noise, noise}, {.pitch_randomness = 0.1F});
  const Curves curve{{"x", {{0, 0}, {1, 1}}}, {Parameter::speed, {{0, 1}}}};
  const Sound gun = Sound::layers(
      {takes, noise.with({.low_pass = 900.0F, .curves = {.blend = curve}}), noise.with({.on_release = true})},
      {.repeat = Interval{0.05, 0.1}, .scatter = 1});
  const Voice music = engine.play(noise.with({.loop = true, .bpm = 300, .markers = {{0.1, "drop", "A subtitle"}}}));
  Signal out(1600);
  std::size_t markers = 0;
  const auto run = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      if (frame % 10 == 0) {
        const Voice voice = engine.play(gun, {.position = Vec3{1, 0, 0}, .when = {Boundary::beat, music}});
        engine.set_parameter(voice, "x", 1, 0.2F);
        engine.release(voice, {Boundary::bar, music});
      }
      engine.update(1.0 / 60);
      engine.render(out);
      markers += engine.markers().size() + engine.cues().size();
    }
  };
  run(30);
  Trapped trapped;
  {
    const Trap trap{trapped};
    run(600);
  }
  EXPECT_EQ(trapped.allocations + trapped.frees, 0);
  EXPECT_GT(markers, 600U);
}

}  // namespace knell::test
