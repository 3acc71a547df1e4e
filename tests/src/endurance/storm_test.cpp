#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "knell/ears.hpp"
#include "knell/impact.hpp"
#include "knell/knell.hpp"
#include "knell/loudness.hpp"
#include "knell/mesh.hpp"
#include "knell/mix.hpp"
#include "knell/mix_table.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

/// Makes every call that a game can, with arguments that are as often absurd as sensible.
class Storm {
 public:
  Storm(Engine& engine, std::uint64_t seed) : engine_(engine), random_(seed) {
    engine.set_geometry(level_);
    engine.add_tap(meter_);
    for (Sound& sound : sounds_) sound = any_sound();
  }

  void frame() {
    for (int i = 0; i < 6; ++i) call_on_voice();
    for (int i = 0; i < 2; ++i) call_on_category();
    call_on_world();
    call_on_output();
    engine_.update(random_.chance(0.95F) ? 0.016 : number());
    ListenerHandle ears = listener();
    for (const Cue& cue : ears.cues()) EXPECT_TRUE(std::isfinite(cue.loudness) && is_finite(cue.direction));
    for (const Cue& cue : ears.began()) EXPECT_TRUE(is_finite(cue.position));
    for (const MarkerEvent& event : engine_.markers()) EXPECT_TRUE(std::isfinite(event.seconds));
    EXPECT_TRUE(std::isfinite(ears.room().wet) && is_finite(engine_.origin_shift()));
    EXPECT_FALSE(std::isnan(meter_->read().lufs));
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
  Material material() { return static_cast<Material>(random_.below(22)); }
  Category category() {
    if (random_.chance(0.1F))
      return Category{(random_.chance(0.5F) ? "voice/" : "") + std::to_string(random_.below(40))};
    return random_.chance(0.1F) ? Category::master : pick(built_in_categories);
  }
  Voice voice() {
    return random_.chance(0.05F) ? Voice{static_cast<std::uint32_t>(random_.next()), random_.below(3)} : pick(voices_);
  }
  ListenerHandle listener() { return engine_.listener_at(random_.chance(0.5F) ? 0 : random_.below(5)); }
  Shape shape() {
    return {static_cast<Form>(random_.below(4)), {number(), number(), number()}, maybe(random_.chance(0.5F))};
  }
  When when() {
    if (random_.chance(0.5F)) return {};
    return {maybe(static_cast<Boundary>(random_.below(3))), voice(),
            random_.chance(0.02F) ? UINT64_MAX : engine_.clock() + random_.below(9000)};
  }
  Parameter parameter() {
    static constexpr std::array<Parameter, 5> names{"x", "y", Parameter::distance, Parameter::speed,
                                                    Parameter::indoors};
    return pick(names);
  }
  /// Mostly none. Now and then one is faulty.
  Curves curves(float scale = 1) {
    if (random_.chance(0.85F)) return {};
    const auto value = [&] { return (random_.chance(0.9F) ? random_.uniform(0, 2) : number()) * scale; };
    return {{parameter(), {{0, value()}, {random_.chance(0.9F) ? 2 : number(), value()}}}};
  }
  double seconds() { return random_.chance(0.7F) ? 0 : number() / 10; }

  void make_adaptive(SoundSettings& settings) {
    for (double* time : {&settings.loop_crossfade, &settings.delay, &settings.fade_in, &settings.fade_out})
      *time = seconds();
    if (random_.chance(0.2F)) settings.trim = Interval{seconds(), number()};
    if (random_.chance(0.2F)) settings.repeat = Interval{number() / 5, seconds()};
    settings.blend = number();
    settings.low_pass = maybe(number() * 3000);
    settings.high_pass = maybe(number() * 300);
    settings.on_release = random_.chance(0.1F);
    settings.scatter = static_cast<float>(seconds() * 50);
    settings.bpm = maybe<double>(number() * 300);
    settings.beats_per_bar = static_cast<int>(random_.below(6));
    settings.markers = {{seconds(), "mark"}, {seconds(), "", "A line"}};
    settings.curves = {curves(-9), curves(), curves(), curves(4000), curves(400), curves(), curves(0.2F)};
    settings.ambix = random_.chance(0.2F);
    settings.travels = random_.chance(0.2F);
    settings.occlusion = number();
  }

  BusSettings bus_settings() {
    BusSettings settings{.eq = std::vector(random_.below(3), EqBand{static_cast<EqShape>(random_.below(3))}),
                         .compressor = maybe(BusCompressor{}),
                         .delay = random_.chance(0.1F) ? std::optional{BusDelay{}} : std::nullopt,
                         .own_time = maybe(random_.chance(0.5F))};
    if (random_.chance(0.3F)) settings.duck = {{category()}};
    for_each_number(settings, [&](const Setting& /*setting*/, MixNumber& each) {
      const float usual = each.value != 0 ? each.value : 4;
      each.curves = curves(usual);
      if (random_.chance(0.3F)) each.value = number() * usual;
    });
    return settings;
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
    if (random_.chance(0.5F)) make_adaptive(settings);
    constexpr std::array rates{0, 1000, 22050, 44100, 48000, 768000};
    Samples samples{1 << random_.below(3), pick(rates), Signal(4 * random_.below(3000))};
    for (float& sample : samples.interleaved) sample = random_.chance(0.001F) ? number() : random_.uniform(-1, 1);
    Sound plain = Sound::from_samples(std::move(samples), settings);
    switch (random_.below(9)) {
      case 0:
        return Sound::from_decoder([plain] { return plain.open(); }, Storage::stream, settings);
      case 1:
        return Sound::variations({plain, sounds_[0], Sound::zzfx("[,,500,,,.05]")}, settings);
      case 2:
        return live_.sound();
      case 3:
        return Sound::layers({plain, pick(sounds_), pick(sounds_)}, settings);
      case 4:
        return pick(sounds_).with(settings);
      case 5:
        if (random_.chance(0.9F)) return plain;
        return impact_sound(engine_.materials()[Material::wood], {number(), number(), random_.next(), shape()},
                            settings);
      default:
        return plain;
    }
  }

  PlayOptions any_options() {
    for (Vec3& corner : line_) corner = point();
    first_values_ = {{{parameter(), number()}}};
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
            .caption = "A storm",
            .repeat = random_.chance(0.1F) ? std::optional{Interval{number(), number()}} : std::nullopt,
            .parameters = std::span{first_values_}.first(random_.below(2)),
            .when = when(),
            .travels = maybe(random_.chance(0.3F)),
            .occlusion = maybe(number()),
            .along = std::span{line_}.first(random_.chance(0.1F) ? random_.below(4) : 0),
            .within = random_.chance(0.1F) ? std::optional{Volume{point(), point()}} : std::nullopt,
            .listener = random_.below(5)};
  }

  void save_and_restore() {
    const std::size_t index = random_.below(24);
    const std::vector<std::byte> state = engine_.save(voices_[index]);
    engine_.stop(voices_[index]);
    if (const Result<Voice> restored = engine_.restore(played_[index], state)) voices_[index] = *restored;
  }

  void call_on_voice() {
    switch (random_.below(23)) {
      case 0:
        return engine_.stop(voice(), number() / 10, when());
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
      case 13:
        return engine_.release(voice(), when());
      case 14:
        return engine_.set_parameter(voice(), parameter(), number(), number() / 5, when());
      case 15:
        return engine_.set_parameter(parameter(), number(), number() / 5, when());
      case 16:
        EXPECT_TRUE(std::isfinite(engine_.inspect(voice()).gain_db + engine_.parameter(voice(), parameter())));
        EXPECT_LE(std::ssize(engine_.voices()), engine_.stats().playing);
        return;
      case 17:
        return save_and_restore();
      default: {
        const std::size_t index = random_.below(24);
        engine_.stop(voices_[index], 0.1F);
        played_[index] = random_.chance(0.5F) ? any_sound() : pick(sounds_);
        voices_[index] = engine_.play(played_[index], any_options());
      }
    }
  }

  void call_on_category() {
    switch (random_.below(18)) {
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
      case 9:
        return static_cast<void>(engine_.bus(category()).set(bus_settings()));
      case 10:
        return static_cast<void>(
            engine_.set_mix({maybe(-number()), {{category(), bus_settings()}, {category(), bus_settings()}}}));
      case 11:
        if (random_.chance(0.8F)) return engine_.bus(category()).remove_effect(poison_.get());
        return static_cast<void>(engine_.bus(category()).add_effect(poison_));
      case 12:
        EXPECT_TRUE(std::isfinite(engine_.bus(category()).time() + engine_.bus(category()).ducked_db()));
        return;
      default:
        return engine_.resume(category());
    }
  }

  void call_on_world() {
    const ContactBody body{random_.below(5), material(),     number() * 10,       number(),
                           shape(),          maybe(point()), random_.chance(0.5F)};
    switch (random_.below(18)) {
      case 0:
        return listener().set_view({number(), number(), number() * 100, number() * 100});
      case 1:
        return engine_.impact(
            {point(), material(), maybe(material()), number() * 3, number(), number(), 0, shape(), maybe(point())});
      case 2:
        return engine_.physics().report(
            Contact{body, {9, material()}, point(), point(), point(), maybe(point()), maybe(number()), point()});
      case 3:
        return engine_.physics().report(Break{body, point(), number(), static_cast<int>(random_.next())});
      case 4:
        engine_.physics().footstep({point(),
                                    number(),
                                    maybe(material()),
                                    0,
                                    {static_cast<Shoe>(random_.below(4)), number() * 50, random_.next()}});
        return;
      case 5:
        return engine_.acoustics().set_room(maybe(Room{.rt60 = all_bands(number()),
                                                       .wet = number(),
                                                       .pre_delay = number(),
                                                       .echoes = {{number(), number(), point()}}}));
      case 6:
        return engine_.acoustics().set_settings({true, random_.chance(0.9F), true, true,
                                                 static_cast<int>(random_.below(600)), number(), false,
                                                 random_.chance(0.3F)});
      case 7:
        EXPECT_TRUE(std::isfinite(engine_.acoustics().hear(point(), {number(), number()}, 0, random_.below(5)).gain));
        return;
      case 8:
        return change_level();
      case 9:
        return ask_hearers();
      case 10:
        return engine_.set_listener_count(random_.below(6));
      case 11:
        return shift_there_and_back();
      case 12:
        level_->move(pick(pieces_), Placement::turned(point(), number()));
        return engine_.physics().set_settings({.cache_megabytes = number()});
      default:
        return listener().set(
            {random_.chance(0.2F) ? point() : Vec3{}, maybe(point()), maybe(point()), maybe(point())});
    }
  }

  void ask_hearers() {
    const std::array<Hearer, 2> guards{{{point()}, {point(), random_.below(5)}}};
    std::array<NoiseHeard, 2> answers;
    engine_.acoustics().heard_by({point()}, guards, answers);
    for (const NoiseHeard& heard : answers) EXPECT_TRUE(std::isfinite(heard.gain_db) && is_finite(heard.direction));
  }

  void shift_there_and_back() {
    shift_ = shift_ == Vec3{} ? point() * 100 : -shift_;
    engine_.shift_origin(shift_);
    if (random_.chance(0.3F)) shift_ = {};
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
        engine_.set_ceiling(maybe(-number()));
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
  std::array<Sound, 24> played_;
  std::array<Vec3, 3> line_{};
  std::array<ParameterValue, 1> first_values_{};
  Vec3 shift_{};
  std::shared_ptr<Effect> poison_ = std::make_shared<Poison>();
  std::shared_ptr<LoudnessMeter> meter_ = std::make_shared<LoudnessMeter>(engine_.rate());
  std::array<PieceId, 8> pieces_{};
};

/// Renders blocks of any size and channel count, a few for each of the game's frames.
void render_until(const std::atomic<bool>& done, const std::atomic<int>& frames, std::atomic<int>& rendered,
                  Engine& engine, double& energy) {
  Random random{77};
  Signal out(8 * 700);
  for (int channels = 2; !done;) {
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
    std::atomic<int> frames{0}, rendered{0};
    double energy = 0;
    rig.engine.set_serviced(seed % 2 == 0);
    std::thread audio{[&] { render_until(done, frames, rendered, rig.engine, energy); }};
    std::thread service{[&] {
      for (; !done; std::this_thread::sleep_for(std::chrono::milliseconds{2})) rig.engine.service();
    }};
    for (Storm storm{rig.engine, seed}; frames < 500; ++frames) {
      storm.frame();
      // The audio thread may fall behind, but not miss the storm.
      do {
        std::this_thread::yield();
      } while (rendered < frames - 50);
    }
    done = true;
    audio.join();
    service.join();
    EXPECT_GT(energy, 0);
  }
}

}  // namespace knell::test
