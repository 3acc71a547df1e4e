#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "clicks.hpp"

namespace knell::test {
namespace {

/// Silent, at 130 beats a minute: a bar is 88,615.4 frames.
Sound silent_music(double seconds, SoundSettings settings = {}) {
  settings.bpm = 130;
  return steady(0, seconds, std::move(settings));
}

TEST(Repeat, IsExactAtAnyFrameRateWithANewVariationEachTime) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    Rig rig;
    rig.engine.play(
        Sound::variations({click({}, 0.1F), click({}, 0.2F), click({}, 0.3F)}, {.repeat = Interval{0.0731}}));
    const Signal out = run_unevenly(rig.engine, 3, seed);
    const Frames shots = clicks_in(out);
    ASSERT_EQ(shots.size(), 42U);
    for (std::size_t i = 1; i < shots.size(); ++i) {
      EXPECT_NEAR(static_cast<double>(shots[i]), 3508.8 * static_cast<double>(i), 0.5);
      EXPECT_NE(out[shots[i]], out[shots[i - 1]]);
    }
  }
}

TEST(Repeat, EndsOnReleaseWhichPlaysTheTailOnce) {
  const Sound gun = Sound::layers({click(), click({.on_release = true}, 0.5F)}, {.repeat = Interval{0.1}});
  Rig rig;
  const Voice burst = rig.engine.play(gun);
  rig.engine.release(burst, {.frame = 12345});
  EXPECT_EQ(clicks_in(rig.run(1).left()), (Frames{0, 4800, 9600, 12345}));
  EXPECT_FALSE(rig.engine.is_playing(burst));

  // Shots that were started ahead are taken back.
  Rig late;
  const Voice voice = late.engine.play(gun);
  late.run(0.15);
  late.engine.release(voice);
  const Signal rest = late.run(0.5).left();
  ASSERT_EQ(clicks_in(rest).size(), 1U);
  EXPECT_EQ(peak(rest), 0.5);

  Rig tap;
  tap.engine.release(tap.engine.play(gun));
  EXPECT_EQ(tap.run(0.5).left()[0], 0.75F);
}

TEST(Repeat, FollowsACurve) {
  Rig rig;
  rig.engine.play(click({.curves = {.repeat = {{"fear", {{0, 10}, {1, 0.25F}}}}}}));
  EXPECT_EQ(clicks_in(rig.run(0.1).left()), Frames{0});
  rig.engine.set_parameter("fear", 1);
  EXPECT_EQ(clicks_in(rig.run(0.7).left()), (Frames{7200, 19200, 31200}));
}

TEST(Repeat, ThatFollowsACurveStaysExactThroughUnevenFrames) {
  Rig rig;
  rig.engine.update(0.07);
  rig.engine.play(click({.curves = {.repeat = {{"x", {{0, 0.125F}, {1, 0.05F}}}}}}));
  const Frames shots = clicks_in(run_unevenly(rig.engine, 6, 1));
  ASSERT_EQ(shots.size(), 48U);
  for (std::size_t i = 0; i < shots.size(); ++i) EXPECT_EQ(shots[i], 6000 * i);
}

TEST(Repeat, ThatFollowsACurveStaysExactWhenEverySixthFrameIsLong) {
  Rig rig;
  rig.engine.update(0.07);
  rig.engine.play(click({.curves = {.repeat = {{"x", {{0, 0.125F}, {1, 0.05F}}}}}}));
  Signal out(std::size_t{2} * 4400 * 60);
  for (std::size_t at = 0, count = 0, last = 0; at < out.size(); at += 2 * last) {
    rig.engine.update(static_cast<double>(last) / 48000);
    last = ++count % 6 == 0 ? 2400 : 400;
    rig.engine.render(std::span{out}.subspan(at, 2 * last));
  }
  const Frames shots = clicks_in(channel(out, 0));
  ASSERT_EQ(shots.size(), 44U);
  for (std::size_t i = 0; i < shots.size(); ++i) EXPECT_EQ(shots[i], 6000 * i);
}

TEST(Repeat, IsOneVoiceToTheGame) {
  Rig rig;
  const Sound near = click({.curves = {.blend = {{"distance", {{0, 1}, {100, 0}}}}}});
  const Voice burst = rig.engine.play(Sound::layers({near}, {.repeat = Interval{0.1}}), {.position = Vec3{0, 0, -30}});
  rig.engine.release(burst, {.frame = 20000});
  std::vector<Voice> ended;
  const auto note = [&](double) { std::ranges::copy(rig.engine.ended(), std::back_inserter(ended)); };
  rig.run(0.3, note);
  EXPECT_EQ(rig.engine.parameter(burst, "distance"), 30);
  rig.run(0.5, note);
  EXPECT_EQ(ended, std::vector{burst});
}

TEST(Repeat, ScattersInTimeAndPlace) {
  Rig rig;
  const Vec3 wood{0, 3, -30};
  const Voice birds = rig.engine.play(click({.repeat = Interval{0.05, 0.15}, .scatter = 10}), {.position = wood});
  std::vector<Cue> calls;
  rig.run(8, [&](double) { std::ranges::copy(rig.engine.began(), std::back_inserter(calls)); });
  ASSERT_NEAR(static_cast<double>(calls.size()), 80, 8);
  double away = 0;
  std::set<std::uint64_t> gaps;
  for (std::size_t i = 1; i < calls.size(); ++i) {
    gaps.insert(calls[i].start_frame - calls[i - 1].start_frame);
    EXPECT_EQ(calls[i].played_as, birds);
    EXPECT_LE(distance(calls[i].position, wood), 10);
    away += distance(calls[i].position, wood) / static_cast<double>(calls.size() - 1);
  }
  EXPECT_NEAR(away, 6.67, 0.8);  // The mean over a disc.
  EXPECT_NEAR(static_cast<double>(*gaps.begin()), 2600, 200);
  EXPECT_NEAR(static_cast<double>(*gaps.rbegin()), 7000, 200);
}

TEST(Repeat, StandsStillWithItsVoiceOrItsBus) {
  for (const bool whole_bus : {false, true}) {
    Rig rig;
    const Voice voice = rig.engine.play(click({.repeat = Interval{0.1}}));
    rig.run(0.2 + 2.0 / 30);  // A whole number of quanta.
    whole_bus ? rig.engine.pause(Category::master) : rig.engine.pause(voice);
    EXPECT_EQ(peak(rig.run(0.4).left()), 0);
    whole_bus ? rig.engine.resume(Category::master) : rig.engine.resume(voice);
    EXPECT_EQ(clicks_in(rig.run(0.25).left()), (Frames{1600, 6400, 11200}));
  }
}

TEST(Release, LeavesTheLoopAndPlaysWhatIsLeft) {
  Signal samples(14400, 0.25F);
  std::fill(samples.begin() + 9600, samples.end(), 0.5F);
  Rig rig;
  const Voice voice = rig.engine.play(mono_sound(samples, 48000, {.loop = true, .loop_start = 0.1, .loop_end = 0.2}));
  rig.run(0.45);
  rig.engine.release(voice);
  const Signal out = rig.run(0.3).left();
  for (std::size_t i = 0; i < out.size(); ++i) ASSERT_NEAR(out[i], i < 2400 ? 0.25 : (i < 7200 ? 0.5 : 0), 1e-4) << i;
}

TEST(Waits, APlayStopAndSetFallOnTheBarToTheSample) {
  for (const Storage storage : {Storage::memory, Storage::stream}) {
    const auto play_music = [&](Rig& rig) {
      const Sound source = silent_music(10);
      return rig.engine.play(Sound::from_decoder([source] { return source.open(); }, storage, source.settings()),
                             {.start_frame = 1000});
    };
    constexpr std::size_t bar = 1000 + 88615;
    Rig played, stopped, set;
    played.engine.play(click(), {.when = {Boundary::bar, play_music(played), 2000}});
    EXPECT_EQ(clicks_in(run_unevenly(played.engine, 2, 4)), Frames{bar});

    stopped.engine.stop(stopped.engine.play(looping_level()), 0, {Boundary::bar, play_music(stopped), 2000});
    const Signal cut = run_unevenly(stopped.engine, 2, 5);
    EXPECT_EQ(cut[bar - 1], 0.5F);
    EXPECT_LT(cut[bar + 10], 0.5F);
    EXPECT_EQ(peak(SignalView{cut}.subspan(bar + 400)), 0);

    set.engine.play(steady(0.5F, 3, {.curves = {.blend = {{"in", {{0, 0}, {1, 1}}}}}}));
    set.engine.set_parameter("in", 1, 0, {Boundary::bar, play_music(set), 2000});
    const Signal joined = set.run(2).left();
    EXPECT_NEAR(static_cast<double>(clicks_in(joined, 1e-6F).front()), bar, 1);
    EXPECT_NEAR(joined[bar + 400], 0.5, 1e-5);
  }
}

TEST(Waits, StayOnTheBeatThroughAPauseAndAPitch) {
  Rig rig;
  Signal beats(96000);
  for (std::size_t i = 0; i < beats.size(); i += 24000) beats[i] = 0.25F;
  const Voice music = rig.engine.play(mono_sound(beats, 48000, {.loop = true, .bpm = 120}), {.pan = -1});
  rig.run(0.1);
  rig.engine.play(click(), {.pan = 1, .when = {Boundary::bar, music}});
  rig.run(0.3);
  rig.engine.pause(music);
  EXPECT_EQ(peak(rig.run(2.5).right()), 0);
  rig.engine.resume(music);
  rig.engine.set_pitch(music, 2);
  const Take take = rig.run(0.9);
  const Signal left = take.left();
  const Frames stinger = clicks_in(take.right());
  ASSERT_EQ(stinger.size(), 1U);
  EXPECT_NEAR(static_cast<double>(stinger[0]), 38400, 128);
  const auto near = SignalView{left}.subspan(stinger[0] - 1000, 2000);
  EXPECT_EQ(std::ranges::max_element(near) - near.begin(), 1000);
}

TEST(Waits, MakeADialogueQueue) {
  Rig rig;
  Voice last;
  for (const std::size_t frames : {10001, 333, 20002, 480})
    last = rig.engine.play(click({}, 0.25F, frames), {.when = {Boundary::end, last}});
  EXPECT_EQ(clicks_in(run_unevenly(rig.engine, 1, 6)), (Frames{0, 10001, 10334, 30336}));

  // Skipping a line brings on the next.
  const Voice line = rig.engine.play(steady(0, 10));
  rig.engine.play(click(), {.when = {Boundary::end, line}});
  EXPECT_EQ(peak(rig.run(0.2).left()), 0);
  rig.engine.stop(line);
  EXPECT_EQ(clicks_in(rig.run(0.02).left()).size(), 1U);
}

TEST(Waits, AQueueClosesUpOverALineThatIsCancelledOrMissing) {
  for (const bool is_missing : {false, true}) {
    for (const bool is_queued_later : {false, true}) {
      Rig rig;
      const Voice first = rig.engine.play(steady(0, 1));
      const Voice second =
          rig.engine.play(is_missing ? Sound::failed({"no such file"}) : click(), {.when = {Boundary::end, first}});
      if (!is_queued_later) rig.engine.play(click(), {.when = {Boundary::end, second}});
      EXPECT_EQ(peak(rig.run(0.2).left()), 0);
      rig.engine.stop(second);
      EXPECT_EQ(peak(rig.run(0.2).left()), 0);
      if (is_queued_later) rig.engine.play(click(), {.when = {Boundary::end, second}});
      EXPECT_EQ(clicks_in(rig.run(1).left()), Frames{28800}) << is_missing << is_queued_later;
    }
  }
}

TEST(Waits, APlayFollowsItsBarThroughAPauseOrSlowMotionJustBeforeIt) {
  const auto transition = [](const Sound& next, const std::function<void(Rig&)>& interrupt) {
    Rig rig;
    const Voice music = rig.engine.play(steady(0, 9, {.category = Category::music, .bpm = 120}));
    rig.run(0.2);
    rig.engine.play(next, {.fade_in = 0.25F, .when = {Boundary::bar, music}});
    rig.run(1.7);
    interrupt(rig);
    return rig.run(0.6).left();
  };
  const auto pause = [](Rig& rig) {
    rig.engine.pause(Category::music);
    EXPECT_EQ(peak(rig.run(0.8).left()), 0);
    rig.engine.resume(Category::music);
  };
  for (const Sound& next : {steady(0.25F, 1), steady(0.25F, 0.05, {.repeat = Interval{0.08}})}) {
    const Signal expected = transition(next, [](Rig&) {});
    EXPECT_EQ(peak(between(expected, 0, 0.1)), 0);
    EXPECT_NEAR(peak(expected), 0.25, 0.01);
    EXPECT_LT(largest_difference(transition(next, pause), expected), 1e-4);
  }
  const Signal slowed = transition(steady(0.25F, 1), [](Rig& rig) { rig.engine.set_pitch(Category::effects, 0.25F); });
  EXPECT_NEAR(static_cast<double>(clicks_in(slowed, 1e-5F).at(0)), 4800, 4);
}

TEST(Waits, AReleaseAtAFrameStandsStillWithItsVoice) {
  Rig rig;
  const Voice burst = rig.engine.play(click({.repeat = Interval{0.1}}));
  rig.engine.release(burst, {.frame = 26000});
  std::size_t shots = clicks_in(rig.run(0.15).left()).size();
  rig.engine.pause(burst);
  rig.run(1);
  rig.engine.resume(burst);
  shots += clicks_in(rig.run(1).left()).size();
  EXPECT_EQ(shots, 6U);
}

TEST(Waits, ALoopEndsWithItsPassAndItsGridDoesNotDrift) {
  Rig rig;
  const Voice music = rig.engine.play(silent_music(88615.5 / 48000, {.loop = true}));
  rig.engine.play(click(), {.when = {Boundary::end, music, 100000}});
  rig.engine.play(click(), {.when = {Boundary::bar, music, 88615 * 6 - 5000}});
  EXPECT_EQ(clicks_in(rig.run(11.2).left()), (Frames{88615 * 2, 88615 * 6}));
}

TEST(Waits, ForASoundWithNoTempoSayWhichAndDoNotWait) {
  Rig rig;
  rig.engine.play(click(), {.when = {Boundary::beat, rig.engine.play(steady(0, 1, {.name = "wind"}))}});
  EXPECT_EQ(clicks_in(rig.run(0.1).left()), Frames{0});
  EXPECT_EQ(rig.log, std::vector<std::string>{"wind: it has no bpm, so there is no beat or bar to wait for"});
}

TEST(Waits, EachRepeatOfASoundThatTravelsIsAsLateAsItsWay) {
  Rig rig{{.air = false}};
  const Sound gun = click({.falloff = Falloff::none, .repeat = Interval{0.1}, .travels = true});
  rig.engine.release(rig.engine.play(gun, {.position = Vec3{0, 0, -171.5F}}), {.frame = 12000});
  EXPECT_EQ(clicks_in(rig.run(1).left(), 0.05F), (Frames{24000, 28800, 33600}));
}

TEST(Markers, ComeOnceEachAndAheadOfTime) {
  Rig rig;
  const Sound loop = steady(0.1F, 1.5, {.loop = true, .bpm = 120, .beats_per_bar = 3, .markers = {{0.7, "drop"}}});
  const Voice music = rig.engine.play(loop, {.start_frame = 100});
  std::vector<std::string> heard;
  std::vector<float> block(2 * 800);
  for (int frame = 0; frame < 140; ++frame) {
    rig.engine.update(1.0 / 60);
    for (const MarkerEvent& event : rig.engine.markers()) {
      EXPECT_EQ(event.voice, music);
      EXPECT_DOUBLE_EQ(event.seconds, static_cast<double>(event.frame - rig.engine.clock()) / 48000);
      EXPECT_LT(event.seconds, 0.05);
      const bool is_named = event.kind == MarkerEvent::Kind::marker;
      EXPECT_EQ(event.kind == MarkerEvent::Kind::bar, !is_named && event.beat == 0);
      heard.push_back(
          (is_named ? std::string{event.name} : std::to_string(event.bar) + ":" + std::to_string(event.beat)) + " " +
          std::to_string(event.frame - 100));
    }
    rig.engine.render(block);
  }
  EXPECT_EQ(heard, (std::vector<std::string>{"0:0 0", "0:1 24000", "drop 33600", "0:2 48000", "1:0 72000", "1:1 96000",
                                             "drop 105600"}));
}

TEST(Markers, WithCaptionsAreTimedSubtitles) {
  Rig rig;
  rig.engine.play(
      steady(0.1F, 3,
             {.markers = {{.time = 0.5, .caption = "Halt!"}, {1, "nod"}, {.time = 2, .caption = "Who goes there?"}}}));
  rig.run(0.4);
  EXPECT_EQ(rig.engine.cues()[0].caption, "");
  rig.run(1.1);
  EXPECT_EQ(rig.engine.cues()[0].caption, "Halt!");
  EXPECT_NEAR(rig.engine.cues()[0].remaining, 0.5, 0.02);
  rig.run(0.6);
  EXPECT_EQ(rig.engine.cues()[0].caption, "Who goes there?");
}

TEST(Cues, ADelayedSoundBeginsWhenItIsHeard) {
  Rig rig;
  rig.engine.play(click({.delay = 0.5}));
  std::vector<double> times;
  rig.run(1, [&](double time) { times.insert(times.end(), rig.engine.began().size(), time); });
  ASSERT_EQ(times.size(), 1U);
  EXPECT_NEAR(times[0], 0.5, 0.02);
}

TEST(Limits, CountOnlyPlaysInEarshot) {
  for (const SoundSettings& limit : {SoundSettings{.min_gap = 0.5F}, SoundSettings{.max_copies = 1}}) {
    Rig rig;
    const Sound shot = mono_sound(sine(500, 1), 48000, limit);
    rig.engine.play(shot, {.position = Vec3{0, 0, -300}});
    const Voice near = rig.engine.play(shot, {.position = Vec3{0, 0, -2}});
    rig.engine.play(shot, {.position = Vec3{0, 0, -300}, .start_frame = 2000});
    rig.run(0.2);
    EXPECT_TRUE(rig.engine.is_playing(near));
  }
}

TEST(Limits, APlayThatCanHardlyBeHeardDoesNotUseUpTheGap) {
  const PlayOptions faint[]{{.volume = 0}, {.category = Category::music}, {.position = Vec3{0, 0, -97}}};
  for (PlayOptions options : faint) {
    for (const std::uint64_t start : {0, 4000}) {
      Rig rig;
      const Sound shot = click({.min_gap = 0.5F});
      rig.engine.set_muted(Category::music, true);
      options.start_frame = start;
      rig.engine.play(shot, options);
      for (const std::uint64_t later : {0, 1000}) rig.engine.play(shot, {.start_frame = start + later});
      EXPECT_EQ(clicks_in(rig.run(0.2).left()), Frames{start});
    }
  }
}

TEST(Limits, CountOnlyPlaysThatHaveBegun) {
  Rig rig;
  const Sound shot = click({.max_copies = 1}), spaced = click({.min_gap = 0.05F});
  for (const std::uint64_t start : {1000, 1480, 4800, 9600}) rig.engine.play(shot, {.start_frame = start});
  for (const std::uint64_t start : {40000, 20000, 21000}) rig.engine.play(spaced, {.start_frame = start});
  EXPECT_EQ(clicks_in(rig.run(1).left()), (Frames{1000, 1480, 4800, 9600, 20000, 40000}));

  const Sound hum = looping_level(0.25F).with({.loop = true, .max_copies = 1});
  const Voice first = rig.engine.play(hum);
  rig.engine.play(hum, {.start_frame = rig.engine.clock() + 24000});
  const Signal out = rig.run(1).left();
  EXPECT_FLOAT_EQ(out[23999], 0.25F);
  EXPECT_EQ(out[25000], 0.25F);
  EXPECT_FALSE(rig.engine.is_playing(first));
}

}  // namespace
}  // namespace knell::test
