#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "support/rig.hpp"

namespace knell::test {
namespace {

/// The response to a unit click a metre ahead, without the click itself.
Take room_response(const Room& room, double seconds, int rate = 48000) {
  Rig rig{{.rate = rate, .air = false}};
  rig.engine.acoustics().set_room(room);
  rig.engine.play(mono_sound({0.5F}, rate), {.position = Vec3{0, 0, -1}});
  Take take = rig.run(seconds);
  take.interleaved[0] = take.interleaved[1] = 0;
  for (float& sample : take.interleaved) sample *= 2;
  return take;
}

double inner_product_of(SignalView a, SignalView b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

}  // namespace

TEST(Reverb, PassesNoDc) {
  const Take take = room_response({.rt60 = {0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F}, .wet = 0.5F}, 1.5);
  // The sum of a response is its gain at 0 Hz.
  for (const Signal& ear : {take.left(), take.right()})
    EXPECT_NEAR(std::accumulate(ear.begin(), ear.end(), 0.0), 0, 0.01);
}

TEST(Reverb, DecaysAsAskedInEachBand) {
  const std::array<Bands, 4> rooms{{{5.0F, 4.9F, 3.2F, 2.4F, 1.8F, 1.5F, 0.9F},
                                    {1.3F, 1.3F, 1.29F, 1.27F, 1.22F, 1.07F, 0.73F},
                                    {0.29F, 0.45F, 0.54F, 0.6F, 0.66F, 0.7F, 0.53F},
                                    {0.5F, 0.4F, 0.3F, 0.25F, 0.22F, 0.2F, 0.18F}}};
  std::vector<double> errors;
  for (const int rate : {44100, 48000}) {
    for (const Bands& rt60 : rooms) {
      const Take take = room_response({.rt60 = rt60, .wet = 0.3F}, std::ranges::max(rt60) * 1.1, rate);
      for (std::size_t band = 2; band < 6; ++band) {
        const auto decay = [&](int ear) {
          return decay_time(octave_band(take[ear], band_centres_hz[band], rate), rate);
        };
        errors.push_back(std::abs((decay(0) + decay(1)) / 2 / rt60[band] - 1));
      }
    }
  }
  std::ranges::sort(errors);
  RecordProperty("median_error", std::to_string(errors[errors.size() / 2]));
  EXPECT_LT(errors[errors.size() / 2], 0.03);
  // An octave's measured decay leans towards a slower neighbour, and a short one is also noisy.
  EXPECT_LT(errors.back(), 0.15);
}

TEST(Reverb, HasItsWetLevelAndPreDelayAndDiffersInEachEar) {
  for (const float rt60 : {0.3F, 2.0F}) {
    const Take take = room_response({.rt60 = all_bands(rt60), .wet = 0.3F, .pre_delay = 0.04F}, rt60 + 0.1);
    const Signal left = take.left(), right = take.right();
    const double left_energy = inner_product_of(left, left), right_energy = inner_product_of(right, right);
    EXPECT_NEAR(db(std::sqrt(left_energy + right_energy) / 0.3), 0, 0.7);
    EXPECT_NEAR(db(std::sqrt(left_energy / right_energy)), 0, 0.5);
    EXPECT_LT(std::abs(inner_product_of(left, right)) / left_energy, 0.15);
    EXPECT_NEAR(onset(left, 1e-6), 0.04, 0.001);
  }
}

TEST(Reverb, ASmallRoomIsEvenInEachOctaveAndEar) {
  for (const int rate : {44100, 48000}) {
    const Take take = room_response({.rt60 = all_bands(0.4F), .wet = 0.3F}, 0.6, rate);
    Signal flat(take.left().size());
    flat[flat.size() / 2] = 0.3F / std::numbers::sqrt2_v<float>;
    for (const float hz : std::span{band_centres_hz}.first(6)) {
      for (const int ear : {0, 1})
        EXPECT_NEAR(rms_db(octave_band(take[ear], hz, rate)), rms_db(octave_band(flat, hz, rate)), 1)
            << hz << ' ' << ear;
    }
  }
}

TEST(Reverb, IsAsDenseAsNoiseWithinATenthOfASecond) {
  const Signal left = room_response({.rt60 = all_bands(2), .wet = 0.3F}, 0.5).left();
  for (const double time : {0.06, 0.1, 0.3}) {
    // Abel and Huang's echo density: of Gaussian noise, 31.7 % lies outside one standard deviation.
    const SignalView window = between(left, time, time + 0.025);
    const double deviation = rms(window);
    const auto outside = std::ranges::count_if(window, [&](float sample) { return std::abs(sample) > deviation; });
    EXPECT_GT(static_cast<double>(outside) / static_cast<double>(window.size()) / 0.317, 0.8) << time;
  }
}

TEST(Reverb, StaysStableForAnyDecayTimes) {
  for (const Bands& rt60 : {Bands{60, 0.04F, 60, 0.04F, 60, 0.04F, 60}, Bands{0, 0, 0, 1, 0, 0, 0},
                            Bands{1, 0.1F, 0.05F, 0.05F, 0.05F, 0.1F, 1}, all_bands(0.01F)}) {
    for (const int rate : {8040, 48000, 192000}) {
      const Signal left = room_response({.rt60 = rt60, .wet = 0.3F}, 1.5, rate).left();
      EXPECT_LT(peak(left), 0.5) << rate;
      EXPECT_LE(rms(between(left, 1, 1.5, rate)), rms(between(left, 0, 0.5, rate))) << rate;
    }
  }
}

TEST(Reverb, GlidesFromOneRoomToAnother) {
  Rig rig;
  rig.engine.play(looping_tone(220, 0.2), {.position = Vec3{0, 0, -3}, .fade_in = 0.1F});
  const Take take = rig.run(3, [&](double time) {
    constexpr std::array rooms{RoomPreset::cathedral, RoomPreset::padded_room, RoomPreset::alley,
                               RoomPreset::field,     RoomPreset::stone_room,  RoomPreset::hall};
    rig.engine.acoustics().set_room(rooms[static_cast<std::size_t>(time * 2)]);
  });
  // The tone itself has 0.0002 at full level.
  EXPECT_LT(largest_kink(take.left()), 0.001);
  EXPECT_LT(peak(take.interleaved), 0.5);
}

TEST(Reverb, AnEchoComesFromItsSideOnTime) {
  const Take take = room_response({.echoes = {{.delay = 0.1F, .gain = 0.25F, .direction = {1, 0, 0}}}}, 0.3);
  EXPECT_EQ(peak(take.left()), 0);
  EXPECT_NEAR(take.right()[4800], 0.25, 1e-4);
}

TEST(Reverb, FallsExponentiallyFromEightMillisecondsAfterItBegins) {
  for (const float rt60 : {0.4F, 1.0F, 2.5F}) {
    for (const float pre_delay : {0.007F, 0.03F}) {
      const Signal tail = room_response({.rt60 = all_bands(rt60), .wet = 0.3F, .pre_delay = pre_delay}, rt60).left();
      const SignalView late = between(tail, 0.05, rt60);
      const double late_db = 10 * std::log10(inner_product_of(late, late) / inner_product_of(tail, tail));
      EXPECT_NEAR(late_db, -60 * (0.05 - pre_delay - 0.008) / rt60, 0.4) << rt60 << " s from " << pre_delay;
    }
  }
}

TEST(Reverb, APausedOrMutedBusTakesItsOwnTailAndLeavesTheOthers) {
  const auto burst = [](double hz) {
    Signal samples = sine(hz, 0.2, 48000, 0.2);
    for (std::size_t i = 0; i < samples.size(); ++i)
      samples[i] *= std::pow(std::sin(static_cast<float>(i) / 3056), 2.0F);
    return mono_sound(samples);
  };
  const auto tails = [&](const std::function<void(Engine&)>& first, const std::function<void(Engine&)>& then) {
    Rig rig;
    rig.engine.acoustics().set_room(RoomPreset::cathedral);
    rig.engine.play(burst(400), {.position = Vec3{0, 0, -2}});
    rig.engine.play(burst(2000), {.position = Vec3{0, 0, -2}, .category = Category::voice});
    rig.run(0.6);
    first(rig.engine);
    rig.run(0.05);
    const Signal during = rig.run(2).left();
    then(rig.engine);
    const Signal after = rig.run(2).left();
    const auto band = [](const Signal& mix, double hz) { return rms_db(between(octave_band(mix, hz), 0.05, 0.8)); };
    return std::array{band(during, 400), band(during, 2000), band(after, 400)};
  };
  const auto nothing = [](Engine&) {};
  const auto pause = [](Engine& engine) { engine.pause(Category::effects); };
  const auto plain = tails(nothing, nothing);
  const auto paused = tails(pause, [](Engine& engine) { engine.resume(Category::effects); });
  const auto muted = tails([](Engine& engine) { engine.set_muted(Category::effects, true); }, nothing);
  for (const auto& taken : {paused, muted}) {
    EXPECT_LT(taken[0], plain[0] - 50);
    EXPECT_NEAR(taken[1], plain[1], 0.1);
  }
  EXPECT_NEAR(paused[2], plain[0], 1.5);
  const auto stopped = tails(pause, [](Engine& engine) {
    engine.stop(Category::effects);
    engine.resume(Category::effects);
  });
  EXPECT_LT(stopped[2], plain[0] - 50);
}

TEST(Reverb, TheSendFollowsTheSquareRootOfTheDistanceGain) {
  const auto tail_db = [](float metres) {
    Rig rig{{.air = false}};
    rig.engine.acoustics().set_room(RoomPreset::hall);
    rig.engine.play(mono_sound({0.5F}), {.position = Vec3{0, 0, -metres}});
    return rms_db(between(rig.run(0.6).left(), 0.3, 0.6));
  };
  EXPECT_NEAR(tail_db(16) - tail_db(1), db(0.25), 0.01);
}

}  // namespace knell::test
