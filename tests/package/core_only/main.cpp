#include <knell/engine.hpp>
#include <vector>

int main() {
  knell::Engine engine;
  engine.play(knell::Sound::from_samples({.interleaved = std::vector(1000, 0.25F)}));
  std::vector<float> mix(2000);
  engine.render_offline(mix);
  return mix[1000] == 0.25F ? 0 : 1;
}
