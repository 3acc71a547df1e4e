// A coin rings from left to right, for two seconds.
#include <knell/device.hpp>
#include <thread>

int main() {
  knell::Engine engine;
  const knell::Device speakers{engine};
  const auto coin = knell::Sound::zzfx("zzfx(...[,,925,.04,.3,.6,1,.3,,6.27,-184,.09,.17])");

  for (int frame = 0; frame < 120; ++frame) {
    const float x = static_cast<float>(frame - 30) / 10;
    if (frame <= 60 && frame % 30 == 0) engine.play(coin, {.position = knell::Vec3{x, 0, -1}});
    engine.update(1.0 / 60);
    std::this_thread::sleep_for(std::chrono::microseconds{1'000'000 / 60});
  }
}
