// shipped LEVEL OUT.wav: the least that a game with a sound card, a level and audio files links.
#include <knell/device.hpp>
#include <knell/mesh.hpp>
#include <knell/sound_file.hpp>
#include <thread>

int main(int count, char** words) {
  if (count != 3 || !knell::write_wav(words[2], *knell::Sound::zzfx("zzfx(1,0,440,0,.5)").samples())) return 1;
  const auto shape = knell::load_mesh(words[1]);
  const auto level = std::make_shared<knell::MeshGeometry>();
  const knell::Sound tone = knell::load_sound(words[2]);
  if (!shape || !level->add(*shape) || !tone.preload()) return 1;

  knell::Engine engine;
  engine.set_geometry(level);
  const knell::Device speakers{engine};
  const auto voice = engine.play(tone);
  for (; engine.is_playing(voice); std::this_thread::sleep_for(std::chrono::milliseconds{16})) engine.update(0.016);
}
