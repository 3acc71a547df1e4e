#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numbers>
#include <string>

#include "knell/ears.hpp"
#include "knell/output.hpp"
#include "knell/random.hpp"
#include "support/ears.hpp"

namespace knell {
namespace {

using test::EarSignals;

class BothEars : public testing::TestWithParam<OutputMode> {
 protected:
  static std::shared_ptr<Spatializer> prepared(int rate = 48000, std::size_t sources = 1, std::size_t buses = 1) {
    auto ears = GetParam() == OutputMode::hrtf ? make_measured_ears() : make_head_model();
    EXPECT_TRUE(ears->prepare({rate, 128, sources, buses}));
    return ears;
  }
};
INSTANTIATE_TEST_SUITE_P(Headphones, BothEars, testing::Values(OutputMode::binaural, OutputMode::hrtf),
                         [](const auto& each) { return std::string{name_of(each.param)}; });

/// What a moving tone spills more than 150 Hz to either side, against the tone.
double spill_db(test::SignalView tone, double hz) {
  test::Signal windowed(tone.begin(), tone.end());
  for (std::size_t i = 0; i < tone.size(); ++i) {
    const double rise = std::sin(std::numbers::pi * static_cast<double>(i) / static_cast<double>(tone.size()));
    windowed[i] *= static_cast<float>(std::min(1.0, 4 * rise * rise));
  }
  return std::max(test::band_energy_db(windowed, 0, hz - 150), test::band_energy_db(windowed, hz + 150, 24000)) -
         test::band_energy_db(windowed, hz - 150, hz + 150);
}

TEST_P(BothEars, GiveUnitPowerAveragedOverDirectionsAtEveryRate) {
  for (const int rate : {8000, 11025, 32000, 44100, 48000, 96000, 192000}) {
    const auto ears = prepared(rate);
    double power = 0;
    for (const Vec3 direction : test::directions_all_round(40)) {
      power += test::power_gain(test::click_from(*ears, direction, rate), 400, 4000, rate) / 40;
    }
    EXPECT_NEAR(10 * std::log10(power), 0, 0.6) << rate;
  }
}

TEST_P(BothEars, ReachTheNearerEarWithinAFifthOfAMillisecond) {
  for (const int rate : {44100, 48000, 96000}) {
    const test::Signal near = test::click_from(*prepared(rate), test::direction_at(50), rate).right;
    EXPECT_LT(test::onset(near, test::peak(near) / 4, rate), 0.0002) << rate;
  }
}

TEST_P(BothEars, LeaveAFullySpreadSourceFlatAndTheSameInBothEars) {
  const EarSignals ears = test::click_from(*prepared(), {0, 0, 0});
  EXPECT_LT(test::largest_difference(ears.left, ears.right), 1e-6);
  for (const double level : test::third_octaves_db(ears.left)) EXPECT_NEAR(level, -3.01, 0.01);
}

TEST_P(BothEars, DoNotCombBetweenAPointAndFullSpread) {
  const auto ears = prepared();
  for (const Vec3 direction : test::directions_all_round(30)) {
    const auto point = test::third_octaves_db(test::click_from(*ears, direction).left);
    const auto halfway = test::third_octaves_db(test::click_from(*ears, direction / 2).left);
    for (std::size_t band = 0; band < point.size(); ++band) {
      // From 8 kHz the outer ear's notch turns the phase, so the blend moves the notch as it fills it.
      const double dip = band < 16 ? 1.5 : 4;
      EXPECT_GT(halfway[band], std::min(point[band], -3.01) - dip) << band;
    }
  }
}

TEST_P(BothEars, CircleWithoutZipperNoise) {
  for (const double hz : {440.0, 3000.0}) {
    const auto circle = [](double time) { return test::direction_at(360 * time, 15); };
    const EarSignals ears = test::spatialize(*prepared(), test::sine(hz, 1.2), circle);
    const double spill = spill_db(ears.left, hz);
    std::cout << "Spill from " << hz << " Hz: " << spill << " dB\n";
    EXPECT_LT(spill, hz < 1000 ? -75 : GetParam() == OutputMode::hrtf ? -60 : -65);
  }
}

TEST_P(BothEars, DriftWithoutZipperNoise) {
  for (const double degrees_a_second : {10, 60, 70}) {
    for (const double hz : {3000.0, 8000.0}) {
      const auto drift = [&](double time) { return test::direction_at(degrees_a_second * time - 20, 15); };
      EXPECT_LT(spill_db(test::spatialize(*prepared(), test::sine(hz, 0.6), drift).left, hz), -55) << degrees_a_second;
    }
  }
}

TEST_P(BothEars, CircleOverheadAndThroughTheGapBelowWithoutZipperNoise) {
  const auto circle = [](double time) { return test::direction_at(60, 360 * time); };
  EXPECT_LT(spill_db(test::spatialize(*prepared(), test::sine(3000, 1.2), circle).left, 3000), -55);
}

TEST_P(BothEars, CircleWithoutDullingTheTreble) {
  const auto circle = [](double time) { return test::direction_at(360 * time); };
  const auto ears = prepared();
  const test::Signal tone = test::sine(6000, 1);
  const test::Signal moving = test::spatialize(*ears, tone, circle).left;
  for (double time = 0.05; time < 0.99; time += 0.05) {
    const auto still = test::spatialize(*ears, test::between(tone, 0, 0.02), [&](double) { return circle(time); });
    EXPECT_NEAR(test::rms(test::between(moving, time, time + 0.001)), test::rms(test::between(still.left, 0.01, 0.015)),
                0.02)
        << time;
  }
}

TEST_P(BothEars, PassThroughTheHeadOrJumpAcrossItWithoutAClick) {
  const test::Signal tone = test::sine(440, 0.5);
  const auto through = [](double time) { return Vec3{static_cast<float>(std::clamp(20 * time - 5, -1.0, 1.0)), 0, 0}; };
  const auto jump = [](double time) { return Vec3{time < 0.25 ? -1.0F : 1.0F, 0, 0}; };
  for (const auto& path : {test::SourcePath{through}, test::SourcePath{jump}}) {
    const EarSignals ears = test::spatialize(*prepared(), tone, path);
    EXPECT_LT(test::largest_kink(test::between(ears.left, 0.05, 0.49)), 1.3 * test::largest_kink(tone));
    EXPECT_GT(test::rms(test::between(ears.left, 0.245, 0.275)), test::rms(tone) / 2);
    const test::SignalView after_left = test::between(ears.left, 0.31, 0.49);
    EXPECT_LT(test::rms(after_left), test::rms(test::between(ears.right, 0.31, 0.49)));
  }
}

TEST_P(BothEars, MixManySourcesOnSeveralBusesAsEachWouldSoundAlone) {
  constexpr std::uint32_t sources = 21, buses = 2;
  const auto path_of = [](std::uint32_t source) {
    return [source](double time) { return test::direction_at(source * (40 + 90 * time), 60 - 6.0 * source); };
  };
  const auto together = prepared(48000, sources, buses), alone = prepared();
  constexpr std::size_t frames = 128 * 12;
  std::vector<test::Signal> signals, mixed(2 * buses, test::Signal(frames)), summed = mixed;
  for (std::uint32_t source = 0; source < sources; ++source) {
    test::Signal& signal = signals.emplace_back(test::white_noise(0.02, 48000, 0.1F, source + 1));
    signal.resize(frames);
    const EarSignals ears = test::spatialize(*alone, signal, path_of(source));
    for (std::size_t i = 0; i < frames; ++i) {
      summed[source % buses * 2][i] += ears.left[i];
      summed[source % buses * 2 + 1][i] += ears.right[i];
    }
  }
  for (std::size_t at = 0; at < frames; at += 128) {
    for (std::uint32_t index = 0; index < buses; ++index) {
      const SpatialBus bus{index, {&mixed[2 * index][at], 128}, {&mixed[2 * index + 1][at], 128}};
      for (std::uint32_t source = index; source < sources; source += buses) {
        const Vec3 direction = normalized(path_of(source)(static_cast<double>(at + 128) / 48000));
        together->add({{&signals[source][at], 128}, source, at == 0, direction}, bus);
      }
      together->finish(bus);
    }
  }
  for (std::size_t i = 0; i < mixed.size(); ++i) EXPECT_LT(test::largest_difference(mixed[i], summed[i]), 1e-3);
}

TEST_P(BothEars, StayBoundedAndAgreeOnEveryInstructionSetWhileASourceLeapsAbout) {
  const auto leaps = [](double time) {
    Random random{static_cast<std::uint64_t>(time * 150)};
    return normalized({random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)}) *
           std::min(1.0F, random.uniform(0, 3));
  };
  for (const int rate : {8000, 48000, 192000}) {
    const test::Signal noise = test::white_noise(0.2, rate);
    const EarSignals widest = test::spatialize(*prepared(rate), noise, leaps, rate);
    EXPECT_LT(test::peak(widest.left), 2.5);
    for (const char* name : {"scalar", "sse4", "avx2", "avx512"}) {
      ASSERT_TRUE(limit_instruction_set(name));
      const EarSignals ears = test::spatialize(*prepared(rate), noise, leaps, rate);
      EXPECT_LT(test::largest_difference(ears.left, widest.left), 1e-4) << name << ' ' << rate;
    }
  }
}

}  // namespace
}  // namespace knell
