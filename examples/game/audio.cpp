#include "audio.hpp"

#include <btBulletDynamicsCommon.h>

#include <array>
#include <cmath>
#include <knell/physics.hpp>
#include <knell/zzfx.hpp>

namespace {

/// A plucked arpeggio over a held 110 Hz, as a four-second loop.
knell::Result<knell::Samples> compose_tune() {
  constexpr std::array semitones{0, 3, 7, 12, 7, 3, 0, 3, -2, 2, 5, 10, 5, 2, -2, 2};
  constexpr std::size_t beat = knell::zzfx_rate / 4;
  knell::Result<knell::Samples> tune =
      knell::synthesize_zzfx({.volume = 0.3, .frequency = 110, .sustain = 5, .release = 0});
  if (!tune) return tune;
  // The loop holds whole cycles of the bass, and leaves out the first second with its attack.
  std::vector<float>& mix = tune->interleaved;
  mix.erase(mix.begin(), mix.begin() + knell::zzfx_rate);
  mix.resize(semitones.size() * beat);

  for (std::size_t i = 0; i < semitones.size(); ++i) {
    const double hz = 440 * std::exp2(semitones[i] / 12.0);
    knell::Result<knell::Samples> note =
        knell::synthesize_zzfx({.volume = 0.3, .frequency = hz, .attack = 0.005, .release = 0.4, .shape = 1});
    if (!note) return note;
    for (std::size_t n = 0; n < note->interleaved.size(); ++n) mix[(i * beat + n) % mix.size()] += note->interleaved[n];
  }
  return tune;
}

}  // namespace

Audio::Audio(btDiscreteDynamicsWorld& world)
    : physics_(engine_, world),  // From here on, whatever collides in the world is heard.
      blip_(knell::Sound::zzfx("zzfx(...[,,1800,.01,.15,.1,1])")),
      fanfare_(knell::Sound::zzfx("zzfx(...[,0,523,.02,.6,.5,1,,,,131,.1,.2])")) {
  engine_.set_listener({.position = {0, 1.5F, 3}});
  engine_.acoustics().set_room(knell::RoomPreset::stone_room);
  engine_.set_volume(knell::Category::impacts, 2.5F);  // The crates are the point, and some metres off.
  engine_.physics().preload(knell::Material::wood);
  engine_.physics().preload(knell::Material::stone);

  engine_.play(
      knell::Sound::generated(compose_tune, {.loop = true, .category = knell::Category::music, .caption = "Music"}));
  engine_.set_ducking(knell::Category::music, {.by = knell::Category::effects, .depth_db = 12});
}

void Audio::add_crate(const btCollisionObject& crate) {
  physics_.set_material(crate, knell::Material::wood);
  const btVector3& place = crate.getWorldTransform().getOrigin();
  engine_.play(blip_, {.position = knell::Vec3{place.x(), place.y(), place.z()},
                       .min_distance = 4,
                       .body = knell::BulletAudio::id_of(crate),  // So that the crate does not muffle its own blip.
                       .caption = "Blip"});
}

void Audio::remove_crate(const btCollisionObject& crate) { physics_.forget(crate); }

void Audio::celebrate() { engine_.play(fanfare_, {.caption = "Fanfare"}); }

void Audio::update(double seconds) {
  engine_.update(seconds);
  access_.update(seconds);
}
