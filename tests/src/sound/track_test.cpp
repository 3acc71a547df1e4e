#include <gtest/gtest.h>

#include <numbers>

#include "support/rig.hpp"
#include "voices/track_pool.hpp"

namespace knell::test {
namespace {

/// One track, played straight from the mixer into the left channel.
struct OneTrack {
  explicit OneTrack(const Sound& sound) : playhead(Playhead::at_start_of(SoundAccess::definition(sound), 48000)) {}

  TrackPlan& plan() {
    if (!playhead.has_track() && pool.open(playhead, {.carries_on = mixer->mixed() > 0})) {
      Routing& routing = pool.strips_of(playhead)[0].routing = {};
      routing.send(0, 1);
    }
    return pool.plan_of(playhead);
  }
  /// A whole number of quanta.
  Signal run(std::size_t frames) {
    plan();
    pool.write(mixer->draft());
    mixer->publish();
    pump.fill(logger);
    Signal out(2 * frames);
    mixer->render(out, 2, true);
    pool.advance(playhead, mixer->mixed(), false);
    return channel(out, 0);
  }

  Logger logger{{}};
  std::unique_ptr<Mixer> mixer = std::make_unique<Mixer>(48000, 4);
  StreamPump pump;
  TrackPool pool{*mixer, pump, 48000};
  Playhead playhead;
};

}  // namespace

TEST(Track, FadesItsEdgesToTheSample) {
  OneTrack track{mono_sound(Signal(2000, 0.5F))};
  track.playhead.timeline = {100, 1100};
  track.playhead.position = 100;
  track.playhead.fade_in = 50;
  track.playhead.fade_out = 333;
  Signal expected(1280);
  for (int i = 0; i < 1000; ++i)
    expected[i] =
        static_cast<float>(0.5 * std::sin(std::numbers::pi / 2 * std::min({i / 50.0, (1000 - i) / 333.0, 1.0})));
  EXPECT_LT(largest_difference(track.run(1280), expected), 1e-4);
}

TEST(Track, FollowsAFadeThatItKnowsOfToTheSample) {
  for (const bool equal_power : {false, true}) {
    OneTrack track{mono_sound(Signal(4000, 0.5F))};
    track.run(128);
    const Fade stop = track.plan().volume = {1, 0, 777, 1017, equal_power};
    const Fade rise = track.plan().level = {1, 1.5F, 300, 310};
    Signal expected(1280);
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = 0.5F * stop.at(128 + i) * rise.at(128 + i);
    EXPECT_LT(largest_difference(track.run(1280), expected), 1e-5);
  }
}

TEST(Track, FiltersAreButterworth) {
  for (const double hz : {250, 1000, 4000}) {
    for (const bool low : {true, false}) {
      OneTrack track{mono_sound(sine(hz, 1))};
      (low ? track.plan().low_pass_hz : track.plan().high_pass_hz) = 1000;
      track.run(2560);
      const double ratio = std::tan(std::numbers::pi * hz / 48000) / std::tan(std::numbers::pi / 48);
      EXPECT_NEAR(db(fit_tone(track.run(2560), hz).amplitude / 0.5),
                  -10 * std::log10(1 + std::pow(ratio, low ? 4 : -4)), 0.01);
    }
  }
}

TEST(Track, LeavesALoopWithNoSeam) {
  const Signal noise = white_noise(0.25);
  for (const Storage storage : {Storage::memory, Storage::stream}) {
    const Sound sound = Sound::from_decoder([&] { return mono_sound(noise).open(); }, storage);
    OneTrack track{sound};
    track.playhead.timeline = {0, 12000, LoopRange{1000, 6000}};
    track.run(12800);
    track.pool.leave_loop(track.playhead, track.playhead.frame());
    Signal expected(noise.begin() + 2800, noise.end());
    expected.resize(12800);
    EXPECT_LT(largest_difference(track.run(12800), expected), 1e-4);
  }
}

}  // namespace knell::test
