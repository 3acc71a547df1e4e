#include <gtest/gtest.h>

#include "clicks.hpp"

namespace knell::test {
namespace {

TEST(Why, NamesEachWayToSilenceAVoice) {
  using Cause = std::function<Voice(Engine&)>;
  const Sound hum = looping_tone(400);
  const auto after = [&](const std::function<void(Engine&, Voice)>& change) -> Cause {
    return [=](Engine& engine) {
      const Voice voice = engine.play(hum, {.position = Vec3{0, 0, -1}});
      change(engine, voice);
      return voice;
    };
  };
  const auto played = [](const Sound& sound, const PlayOptions& options = {}) -> Cause {
    return [=](Engine& engine) { return engine.play(sound, options); };
  };
  const auto twice = [](const Sound& sound, bool first) -> Cause {
    return [=](Engine& engine) { return std::array{engine.play(sound), engine.play(sound)}[first ? 0 : 1]; };
  };
  const std::pair<Cause, std::string> cases[]{
      {played(hum), "heard in full"},
      {after([](Engine& engine, Voice) { engine.set_muted(Category::effects, true); }),
       "muted by its category, effects"},
      {after([](Engine& engine, Voice) { engine.set_volume(Category::master, 0.1F); }),
       "down 20 dB by the volume of its category, master"},
      {after([](Engine& engine, Voice) { engine.set_player_volume(Category::effects, 0); }),
       "silenced by the player's volume"},
      {after([](Engine& engine, Voice) { engine.pause(Category::master); }), "paused with its category, master"},
      {after([](Engine& engine, Voice) { engine.set_low_pass(Category::effects, 50.0F); }),
       "low-pass filter of its category, effects"},
      {after([](Engine& engine, Voice voice) { engine.pause(voice); }), "paused"},
      {after([](Engine& engine, Voice voice) { engine.stop(voice); }), "stopped"},
      {after([](Engine& engine, Voice voice) { engine.set_volume(voice, 0); }), "silenced by its own volume"},
      {after([](Engine& engine, Voice voice) { engine.set_muffling(voice, 0.01F); }), "down 40 dB by the muffling"},
      {after([](Engine& engine, Voice voice) { engine.set_position(voice, {0, 0, -300}); }),
       "out of range: its distance is 300 m"},
      {after([](Engine& engine, Voice voice) { engine.set_position(voice, {0, 0, -10}); }),
       "down 20 dB by its distance, 10 m"},
      {after([](Engine& engine, Voice voice) { engine.set_cone(voice, Cone{.outer_gain = 0}); }), "its cone"},
      {after([&](Engine& engine, Voice) {
         engine.set_ducking(Category::effects, {.by = Category::voice});
         engine.play(hum, {.category = Category::voice});
       }),
       "is ducked by voice"},
      {after([&](Engine& engine, Voice) {
         for (int i = 0; i < 2; ++i) engine.play(hum, {.priority = 1});
       }),
       "the voice budget"},
      {played(hum, {.start_frame = 96000}), "waiting to start, in 1.7 s"},
      {played(steady(0, 1)), "its samples are silent"},
      {played(steady(0.5F, 1, {.volume_db = -70})), "down 70 dB by its sound's own volume_db"},
      {played(steady(0.5F, 1, {.repeat = Interval{0.1}, .curves = {.blend = {{"rpm", {{0, 0}, {1, 1}}}}}})),
       "silenced by its blend curve, with the parameter rpm at 0"},
      {played(click({.on_release = true})), "waiting to be released"},
      {played(click()), "finished"},
      {played(Sound::failed({"no such file"})), "failed to load"},
      {played({}), "there is no sound"},
      {twice(hum.with({.min_gap = 1}), false), "min_gap"},
      {twice(hum.with({.max_copies = 1}), true), "max_copies"},
  };
  for (const auto& [cause, sentence] : cases) {
    Rig rig{{.voices = 2}};
    const Voice voice = cause(rig.engine);
    rig.run(0.3);
    const std::string why = rig.engine.inspect(voice).why;
    EXPECT_NE(why.find(sentence), std::string::npos) << why << "\nshould say: " << sentence;
  }
}

TEST(Why, TheStagesAddUpToWhatIsHeard) {
  Rig rig{{.air = false}};
  const Sound sound = looping_tone(400).with(
      {.name = "hum", .loop = true, .volume_db = -3, .curves = {.volume_db = {{"rpm", {{0, 0}, {10, -10}}}}}});
  const std::array<ParameterValue, 1> first{{{"rpm", 4}}};
  const Voice voice = rig.engine.play(sound, {.position = Vec3{0, 0, -4}, .volume = 0.5F, .parameters = first});
  rig.engine.set_volume(Category::effects, 0.7F);
  rig.run(0.1);
  const double heard_db = db(rig.run(0.2).level() / std::sqrt(0.125));
  const VoiceInfo info = rig.engine.inspect(voice);
  EXPECT_NEAR(info.gain_db, heard_db, 0.05);
  EXPECT_EQ(info.name, "hum");
  EXPECT_EQ(info.position, (Vec3{0, 0, -4}));
  EXPECT_NEAR(info.time, 0.3, 0.02);
  EXPECT_EQ(info.parameters, std::vector(first.begin(), first.end()));
  EXPECT_EQ(rig.engine.voices(), std::vector{voice});
}

TEST(Why, CountsABusesEqAndCompressor) {
  const std::pair<BusSettings, std::string> cases[]{
      {{.eq = {{EqShape::bell, 1300, -18, 1}, {EqShape::high_shelf, 800, -12}}}, "the EQ of its category, effects"},
      {{.compressor = BusCompressor{.threshold_db = -50, .ratio = 10}}, "the compressor of its category, effects"}};
  for (const auto& [settings, cause] : cases) {
    Rig rig;
    ASSERT_TRUE(rig.engine.bus(Category::effects).set(settings));
    const Voice voice = rig.engine.play(looping_tone(1000));
    rig.run(0.3);
    const double heard_db = db(rms(rig.run(0.2).left()) / std::sqrt(0.125));
    const VoiceInfo info = rig.engine.inspect(voice);
    EXPECT_NEAR(info.gain_db, heard_db, 0.5);
    EXPECT_TRUE(info.why.ends_with(cause)) << info.why;
  }
}

TEST(Why, NamesASoundThatRepeatsButFailedToLoad) {
  Rig rig;
  const Voice voice = rig.engine.play(Sound::failed({"no such file"}), {.repeat = Interval{0.1}});
  rig.run(0.3);
  EXPECT_EQ(rig.engine.inspect(voice).why, "its sound failed to load; the log says why");
}

TEST(Saving, KeepsTheShotsThatRingOnAfterARelease) {
  const Sound gun = mono_sound(sine(300, 1, 48000, 0.1), 48000, {.repeat = Interval{0.1}});
  Rig first, second;
  const Voice burst = first.engine.play(gun);
  first.run(0.25);
  first.engine.release(burst);
  first.run(0.15);
  first.engine.update(0);
  ASSERT_TRUE(second.engine.restore(gun, first.engine.save(burst)));
  const Signal expected = first.run(1).left(), found = second.run(1).left();
  EXPECT_GT(peak(expected), 0.25);
  EXPECT_LT(largest_difference(between(expected, 0.03, 1), between(found, 0.03, 1)), 1e-4);
}

TEST(Saving, ResumesTheSameVariationAtTheSamePitchAndFrame) {
  std::vector<Sound> takes;
  for (const double hz : {300, 470, 710}) takes.push_back(mono_sound(sine(hz, 0.7, 44100, 0.1), 44100));
  const Sound varied = Sound::variations(takes, {.pitch_randomness = 0.2F, .volume_randomness = 0.3F});
  const Sound sound = Sound::layers(
      {varied.with({.loop = true, .pitch_randomness = 0.2F, .curves = {.blend = {{"x", {{0, 0}, {1, 1}}}}}}),
       Sound::layers({varied}, {.delay = 0.6}), takes[0].with({.repeat = Interval{0.3}})});
  for (const std::uint64_t seed : {1, 2, 3}) {
    Rig first{{.seed = seed}}, second{{.seed = 99}};
    const Voice voice = first.engine.play(sound, {.volume = 0.8F, .pitch = 1.1F, .category = Category{"own"}});
    first.engine.set_parameter(voice, "x", 0.5F);
    first.run(0.4);
    first.engine.update(0);
    const std::vector<std::byte> state = first.engine.save(voice);
    second.run(0.8);
    const Result<Voice> restored = second.engine.restore(sound, state);
    ASSERT_TRUE(restored) << restored.error().message;
    const Signal expected = first.run(1).left(), found = second.run(1).left();
    EXPECT_LT(largest_difference(between(expected, 0.03, 1), between(found, 0.03, 1)), 1e-4) << seed;
    EXPECT_EQ(second.engine.inspect(*restored).category, Category{"own"});
  }
}

TEST(Saving, KeepsWhatWaitsEvenInAPause) {
  const Sound music = steady(0, 2, {.bpm = 120}), line = click({}, 0.25F, 30000);
  const Sound hum = steady(0.1F, 2, {.curves = {.blend = {{"x", {{0, 1}, {1, 0.25F}}}}}});
  Rig first, second;
  const Voice calm = first.engine.play(music), drone = first.engine.play(hum), halt = first.engine.play(line);
  const Voice who = first.engine.play(line, {.when = {Boundary::end, halt}});
  first.engine.set_parameter(drone, "x", 1, 0.1F, {Boundary::beat, calm, 100});
  first.engine.stop(drone, 0.1F, {.frame = 40000});
  first.run(0.2);
  first.engine.pause(Category::master);
  first.run(0.4);

  second.run(0.4);
  for (const auto& [voice, sound] : {std::pair{who, line}, {drone, hum}, {calm, music}, {halt, line}})
    ASSERT_TRUE(second.engine.restore(sound, first.engine.save(voice)));
  first.engine.resume(Category::master);
  const Signal expected = first.run(1).left(), found = second.run(1).left();
  EXPECT_EQ(clicks_in(found, 0.2F), Frames{30000 - 9600});
  EXPECT_LT(largest_difference(between(expected, 0.03, 1), between(found, 0.03, 1)), 1e-4);
}

TEST(Saving, RefusesDamagedStateAndAnotherSound) {
  Rig rig;
  const Sound pair = Sound::layers({looping_level(0.1F), looping_level(0.1F)});
  const Voice voice = rig.engine.play(pair);
  rig.run(0.1);
  const std::vector<std::byte> state = rig.engine.save(voice);
  EXPECT_FALSE(rig.engine.restore(click(), state));
  for (std::size_t at = 0; at < state.size(); ++at) {
    std::vector<std::byte> damaged = state;
    damaged[at] ^= std::byte{1};
    EXPECT_FALSE(rig.engine.restore(pair, damaged));
    EXPECT_FALSE(rig.engine.restore(pair, std::span{state}.first(at)));
  }
  EXPECT_EQ(rig.run(0.1).left().back(), 0.2F);
}

Sound random_sound(Random& random, int depth = 0) {
  const auto seconds = [&](float most) { return random.chance(0.3F) ? double{random.uniform(0, most)} : 0; };
  const Curves curve{{random.chance(0.5F) ? Parameter{"x"} : Parameter::distance, {{0, 0.1F}, {1, 1}, {2, 0}}}};
  SoundSettings own{.loop = random.chance(0.2F),
                    .pitch_randomness = 0.1F,
                    .max_copies = static_cast<int>(random.below(3)),
                    .loop_crossfade = seconds(0.3F),
                    .delay = seconds(0.3F),
                    .fade_in = seconds(0.3F),
                    .fade_out = seconds(0.3F),
                    .on_release = random.chance(0.1F),
                    .scatter = static_cast<float>(seconds(5)),
                    .bpm = 240,
                    .markers = {{seconds(0.3F), "m", "c"}},
                    .travels = random.chance(0.3F)};
  if (random.chance(0.3F)) own.trim = Interval{seconds(0.3F), 0.1 + seconds(0.3F)};
  if (random.chance(0.2F)) own.repeat = Interval{0.05, 0.05 + seconds(0.3F)};
  if (random.chance(0.4F)) (random.chance(0.5F) ? own.curves.blend : own.curves.pitch) = curve;
  if (depth == 3 || random.chance(0.4F)) return mono_sound(sine(300, random.uniform(0, 0.3F), 22050, 0.01), 22050, own);
  const std::vector parts{random_sound(random, depth + 1), random_sound(random, depth + 1)};
  return random.chance(0.6F) ? Sound::layers(parts, own) : Sound::variations(parts, own);
}

TEST(Voices, WhateverIsDoneToAnySoundTheMixIsFiniteAndAStopEndsIt) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    Random random{seed};
    Rig rig{{.voices = 8, .emitters = 48}};
    Engine& engine = rig.engine;
    const std::array sounds{random_sound(random), random_sound(random)};
    std::array<std::pair<Voice, Sound>, 4> played;
    const Take take = rig.run(2, [&](double) {
      auto& [voice, sound] = played[random.below(4)];
      const When when =
          random.chance(0.5F) ? When{} : When{static_cast<Boundary>(random.below(3)), played[random.below(4)].first};
      switch (random.below(12)) {
        case 0:
          return engine.stop(voice, random.uniform(0, 0.2F), when);
        case 1:
          return engine.release(voice, when);
        case 2:
          return engine.set_parameter(voice, "x", random.uniform(0, 2), 0, when);
        case 3:
          return engine.seek(voice, random.uniform());
        case 4:
          return engine.is_paused(voice) ? engine.resume(voice) : engine.pause(voice);
        case 5:
          return engine.set_pitch(Category::master, random.uniform(0.5F, 2));
        case 6:
          return random.chance(0.3F) ? engine.pause(Category::master) : engine.resume(Category::master);
        case 7: {
          const std::vector<std::byte> state = engine.save(voice);
          const Result<Voice> restored = engine.restore(sound, state);
          EXPECT_TRUE(restored || state.empty() || restored.error().message == "every emitter is taken") << seed;
          return;
        }
        case 8:
          EXPECT_FALSE(engine.inspect(voice).why.empty());
          return;
        default:
          sound = sounds[random.below(2)];
          voice = engine.play(sound, {.position = Vec3{random.uniform(0, 9), 0, 0}, .when = when});
      }
      for (const Cue& cue : engine.cues()) EXPECT_TRUE(std::isfinite(cue.loudness + cue.remaining)) << seed;
    });
    ASSERT_TRUE(all_finite(take.interleaved)) << seed;
    engine.stop(Category::master);
    rig.run(0.1);
    EXPECT_EQ(engine.stats().playing, 0) << seed;
    EXPECT_EQ(peak(rig.run(0.1).interleaved), 0) << seed;
  }
}

}  // namespace
}  // namespace knell::test
