// A gun, a car, music, a radio and a dive, all described by the files beside this one.

#include <chrono>
#include <cmath>
#include <cstdio>
#include <knell/device.hpp>
#include <knell/engine.hpp>
#include <knell/sound_library.hpp>
#include <thread>

int main(int count, char** arguments) {
  using knell::Boundary;
  knell::Engine engine;
  knell::SoundLibrary sounds{count > 1 ? arguments[1] : ".", {.engine = &engine}};
  if (const knell::Status loaded = sounds.status(); !loaded) return std::puts(loaded.error().message.c_str()), 1;
  const knell::Device speakers{engine};

  const knell::Voice calm = engine.play(sounds["calm"]);
  const knell::Voice car = engine.play(sounds["car"], {.position = knell::Vec3{-60, 0, -8}});
  engine.play(sounds["river"], {.position = knell::Vec3{5, 0, 4}});
  knell::Voice gun, fight;

  for (int frame = 0; frame < 20 * 60; ++frame) {
    const auto at = [frame](int second) { return frame == second * 60; };
    const float time = static_cast<float>(frame) / 60;
    engine.set_position(car, {8 * time - 60, 0, -8});
    engine.set_parameter(car, "rpm", 2000 + 1500 * std::fmod(time, 3.0F));
    engine.set_parameter(car, "load", std::fmod(time, 3.0F) < 2.7F ? 1 : 0);

    if (at(2)) gun = engine.play(sounds["gun"], {.position = knell::Vec3{40, 0, -80}});
    if (at(3)) engine.set_parameter("danger", 1, 0, {Boundary::bar, calm});
    if (at(5)) engine.play(sounds["radio"]);
    if (at(7)) {
      fight = engine.play(sounds["fight"], {.when = {Boundary::bar, calm}});
      engine.stop(calm, 0, {Boundary::bar, calm});
    }
    if (at(10)) gun = engine.play(sounds["gun"], {.position = knell::Vec3{2, 0, -3}});
    if (at(3) || at(11)) engine.release(gun);
    if (at(12)) engine.play(sounds["stinger"], {.when = {Boundary::beat, fight}});
    if (at(14) || at(17)) engine.set_parameter("underwater", at(14) ? 1 : 0, 0.3F);
    if (at(18)) engine.stop(knell::Category::master, 1.5F);

    sounds.poll();
    engine.update(1.0 / 60);
    for (const knell::MarkerEvent& event : engine.markers())
      if (event.name == "drop") std::printf("the drop, in %.0f ms\n", event.seconds * 1000);
    std::this_thread::sleep_for(std::chrono::microseconds{16667});
  }
}
