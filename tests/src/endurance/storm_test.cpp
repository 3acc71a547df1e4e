#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "knell/ears.hpp"
#include "knell/knell.hpp"
#include "knell/mesh.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

/// Makes every call that a game can, with arguments that are as often absurd as sensible.
class Storm {
 public:
  Storm(Engine& engine, std::uint64_t seed) : engine_(engine), random_(seed) {
    engine.set_geometry(level_);
    for (Sound& sound : sounds_) sound = any_sound();
  }

  void frame() {
    for (int i = 0; i < 6; ++i) call_on_voice();
    for (int i = 0; i < 2; ++i) call_on_category();
    call_on_world();
    call_on_output();
    engine_.update(random_.chance(0.95F) ? 0.016 : number());
    for (const Cue& cue : engine_.cues()) EXPECT_TRUE(std::isfinite(cue.loudness) && is_finite(cue.direction));
    for (const Cue& cue : engine_.began()) EXPECT_TRUE(is_finite(cue.position));
  }

 private:
  struct Poison final : Effect {
    void process(std::span<float* const> channels, std::size_t frames) override {
      channels[0][0] = NAN;
      channels[1][frames - 1] = 3e38F;
    }
  };

  template <class Array>
  auto& pick(Array& choices) {
    return choices[random_.next() % choices.size()];
  }
  float number() {
    constexpr std::array absurd{0.0F, -0.0F, NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 1e-40F, 1e9F, -1.0F};
    return random_.chance(0.25F) ? pick(absurd) : random_.uniform(0, 3);
  }
  template <class T>
  std::optional<T> maybe(T value) {
    return random_.chance(0.5F) ? std::optional{value} : std::nullopt;
  }
  Vec3 point() {
    return random_.chance(0.1F) ? Vec3{number(), number(), number()}
                                : Vec3{random_.uniform(-8, 8), random_.uniform(-2, 2), random_.uniform(-8, 8)};
  }
  Cone cone() { return {point(), number() * 90, number() * 90, number()}; }
  Material material() { return static_cast<Material>(random_.below(20)); }
  Category category() {
    if (random_.chance(0.1F)) return Category{std::to_string(random_.below(40))};
    return random_.chance(0.1F) ? Category::master : pick(built_in_categories);
  }
  Voice voice() {
    return random_.chance(0.05F) ? Voice{static_cast<std::uint32_t>(random_.next()), random_.below(3)} : pick(voices_);
  }

  Sound any_sound() {
    SoundSettings settings{.loop = random_.chance(0.3F),
                           .loop_start = maybe<double>(number() / 20),
                           .loop_end = maybe<double>(number() / 10),
                           .volume_db = number(),
                           .pitch = number(),
                           .pitch_randomness = number(),
                           .volume_randomness = number(),
                           .min_distance = number(),
                           .max_distance = number() * 30,
                           .radius = number(),
                           .category = category(),
                           .max_copies = static_cast<int>(random_.below(4)),
                           .min_gap = number() / 100};
    constexpr std::array rates{0, 1000, 22050, 44100, 48000, 768000};
    Samples samples{1 << random_.below(3), pick(rates), Signal(4 * random_.below(3000))};
    for (float& sample : samples.interleaved) sample = random_.chance(0.001F) ? number() : random_.uniform(-1, 1);
    Sound plain = Sound::from_samples(std::move(samples), settings);
    switch (random_.below(6)) {
      case 0:
        return Sound::from_decoder([plain] { return plain.open(); }, Storage::stream, settings);
      case 1:
        return Sound::variations({plain, sounds_[0], Sound::zzfx("[,,500,,,.05]")}, settings);
      case 2:
        return live_.sound();
      default:
        return plain;
    }
  }

  PlayOptions any_options() {
    return {.position = maybe(point()),
            .velocity = maybe(point() * 50),
            .volume = number(),
            .pitch = number() * 4,
            .pan = number(),
            .loop = maybe(true),
            .fade_in = number() / 10,
            .offset = number() / 50,
            .start_frame = random_.chance(0.02F) ? UINT64_MAX : engine_.clock() + random_.below(2000),
            .paused = random_.chance(0.05F),
            .ride_with_listener = random_.chance(0.1F),
            .falloff = maybe(static_cast<Falloff>(random_.below(3))),
            .cone = maybe(cone()),
            .reverb_send = maybe(number()),
            .priority = maybe(static_cast<int>(random_.next())),
            .material = maybe(material()),
            .caption = "A storm"};
  }

  void call_on_voice() {
    switch (random_.below(16)) {
      case 0:
        return engine_.stop(voice(), number() / 10);
      case 1:
        return engine_.pause(voice());
      case 2:
        return engine_.resume(voice());
      case 3:
        return engine_.seek(voice(), number() / 20);
      case 4:
        return engine_.set_volume(voice(), number(), number());
      case 5:
        return engine_.set_pitch(voice(), number() * 5, number());
      case 6:
        return engine_.set_pan(voice(), number(), number());
      case 7:
        return engine_.set_position(voice(), point());
      case 8:
        return engine_.set_velocity(voice(), maybe(point() * 100));
      case 9:
        return engine_.set_cone(voice(), maybe(cone()));
      case 10:
        return engine_.set_muffling(voice(), maybe(number()));
      case 11:
        return pick(sounds_).replace_with(any_sound());
      case 12:
        EXPECT_TRUE(std::isfinite(engine_.playback_position(voice())));
        return;
      default: {
        Voice& kept = pick(voices_);
        engine_.stop(kept, 0.1F);
        kept = engine_.play(random_.chance(0.5F) ? any_sound() : pick(sounds_), any_options());
      }
    }
  }

  void call_on_category() {
    switch (random_.below(14)) {
      case 0:
        return engine_.set_volume(category(), number(), number());
      case 1:
        return engine_.set_player_volume(category(), number());
      case 2:
        return engine_.set_muted(category(), random_.chance(0.1F));
      case 3:
        return random_.chance(0.2F) ? engine_.stop(category(), number()) : engine_.pause(category());
      case 4:
        return engine_.set_pitch(category(), number(), number());
      case 5:
        return engine_.set_low_pass(category(), maybe(number() * 2000), number());
      case 6:
        return engine_.set_ducking(category(), {category(), number() * 5, number(), number()});
      case 7:
        return engine_.set_effect(category(), random_.chance(0.2F) ? std::make_shared<Poison>() : nullptr);
      case 8:
        EXPECT_TRUE(std::isfinite(engine_.level(category()).rms));
        return;
      default:
        return engine_.resume(category());
    }
  }

  void call_on_world() {
    const ContactBody body{random_.below(5), material(), number() * 10, number()};
    switch (random_.below(14)) {
      case 0:
        return engine_.set_view({number(), number(), number() * 100, number() * 100});
      case 1:
        return engine_.impact({point(), material(), maybe(material()), number() * 3, number(), number()});
      case 2:
        return engine_.physics().report(Contact{body, {9, material()}, point(), point(), point()});
      case 3:
        return engine_.physics().report(Break{body, point(), number(), static_cast<int>(random_.next())});
      case 4:
        engine_.physics().footstep({point(), number()});
        return;
      case 5:
        return engine_.acoustics().set_room(maybe(Room{.rt60 = all_bands(number()),
                                                       .wet = number(),
                                                       .pre_delay = number(),
                                                       .echoes = {{number(), number(), point()}}}));
      case 6:
        return engine_.acoustics().set_settings(
            {true, random_.chance(0.9F), true, true, static_cast<int>(random_.below(600)), number()});
      case 7:
        EXPECT_TRUE(std::isfinite(engine_.acoustics().hear(point(), {number(), number()}).gain));
        return;
      case 8:
        return change_level();
      default:
        return engine_.set_listener(
            {random_.chance(0.2F) ? point() : Vec3{}, maybe(point()), maybe(point()), maybe(point())});
    }
  }

  void change_level() {
    PieceId& piece = pick(pieces_);
    level_->remove(piece);
    const Vec3 corner = point();
    if (const auto added = level_->add(MeshShape{.boxes = {{corner, corner + Vec3{number(), 4, 6}, material()}}}))
      piece = *added;
    level_->move(pieces_[0], {point()});
  }

  void call_on_output() {
    live_.push(Signal(random_.below(600), number()));
    switch (random_.below(60)) {
      case 0:
        return engine_.set_mode(static_cast<OutputMode>(random_.below(7)));
      case 1:
        return engine_.set_spatializer(OutputMode::steam, random_.chance(0.5F) ? make_head_model() : nullptr);
      case 2:
        return engine_.set_narrow_range(random_.chance(0.5F));
      case 3:
        return engine_.set_air(random_.chance(0.5F));
      case 4:
        return engine_.set_doppler(random_.chance(0.5F));
      case 5:
        engine_.set_material({.name = "wood", .absorption = all_bands(number()), .scattering = number()});
        return;
      default:
        return;
    }
  }

  Engine& engine_;
  Random random_;
  std::shared_ptr<MeshGeometry> level_ = std::make_shared<MeshGeometry>();
  LiveSound live_{{.rate = 16000, .capacity = 1}};
  std::array<Sound, 6> sounds_;
  std::array<Voice, 24> voices_{};
  std::array<PieceId, 8> pieces_{};
};

/// Renders blocks of any size and channel count, a few for each of the game's frames.
void render_until(const std::atomic<bool>& done, const std::atomic<int>& frames, Engine& engine, double& energy) {
  Random random{77};
  Signal out(8 * 700);
  for (int rendered = 0, channels = 2; !done;) {
    if (rendered > 2 * frames) {
      std::this_thread::yield();
      continue;
    }
    ++rendered;
    if (random.chance(0.01F)) channels = 1 + static_cast<int>(random.below(8));
    const auto block = std::span{out}.first(random.below(700) * channels);
    engine.render(block, channels);
    EXPECT_TRUE(all_finite(block) && peak(block) <= 1);
    energy += rms(block);
  }
}

}  // namespace

/// KNELL_STORM_SEEDS runs more of them.
TEST(Storm, AnyCallsAgainstALiveAudioThreadLeaveTheOutputSound) {
  const char* wanted = std::getenv("KNELL_STORM_SEEDS");
  for (std::uint64_t seed = 1; seed <= (wanted != nullptr ? std::stoul(wanted) : 4); ++seed) {
    SCOPED_TRACE(seed);
    Rig rig{{.rate = seed % 2 == 0 ? 48000 : 22050, .voices = 12, .emitters = 64, .seed = seed}};
    std::atomic<bool> done{false};
    std::atomic<int> frames{0};
    double energy = 0;
    rig.engine.set_serviced(seed % 2 == 0);
    std::thread audio{[&] { render_until(done, frames, rig.engine, energy); }};
    std::thread service{[&] {
      for (; !done; std::this_thread::sleep_for(std::chrono::milliseconds{2})) rig.engine.service();
    }};
    for (Storm storm{rig.engine, seed}; frames < 500; ++frames) {
      storm.frame();
      std::this_thread::yield();
    }
    done = true;
    audio.join();
    service.join();
    EXPECT_GT(energy, 0);
  }
}

}  // namespace knell::test
