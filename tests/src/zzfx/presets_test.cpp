#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "knell/zzfx.hpp"
#include "support/measure.hpp"

namespace knell::test {
namespace {

constexpr std::uint64_t preset_seeds = 1000;

struct PresetSound {
  explicit PresetSound(const ZzfxParams& params)
      : line(write_zzfx_line(params)), samples(synthesize_zzfx(params)->interleaved) {}

  double seconds() const { return static_cast<double>(samples.size()) / zzfx_rate; }
  /// `count` samples, from a share of the way through.
  SignalView part(double share, std::size_t count) const {
    const SignalView rest =
        SignalView{samples}.subspan(static_cast<std::size_t>(share * static_cast<double>(samples.size())));
    return rest.first(std::min(count, rest.size()));
  }
  double pitch_at(double share) const { return dominant_hz(part(share, 1024), zzfx_rate); }

  std::string line;
  Signal samples;
};

void expect_usable(const PresetSound& sound) {
  EXPECT_GE(peak(sound.samples), 0.05) << sound.line;
  EXPECT_LE(peak(sound.samples), 1) << sound.line;
  EXPECT_LE(sound.seconds(), 3) << sound.line;
}

/// The strongest match of the signal with itself 2 to 20 ms later: near 1 for a tone, and low for noise.
double periodicity(SignalView signal) {
  Signal sparse;
  for (std::size_t at = 0; at < signal.size(); at += 16) sparse.push_back(signal[at]);
  const auto product = [&](std::size_t lag) {
    double sum = 0;
    for (std::size_t at = lag; at < sparse.size(); ++at) sum += sparse[at] * sparse[at - lag];
    return sum;
  };
  double best = 0;
  for (std::size_t lag = 6; lag < 56; ++lag) best = std::max(best, product(lag));
  return best / product(0);
}

template <class Check>
void for_each_seed(ZzfxPreset preset, Check check) {
  std::set<std::string> lines;
  for (std::uint64_t seed = 0; seed < preset_seeds && !testing::Test::HasFailure(); ++seed) {
    const PresetSound sound{zzfx_preset(preset, seed)};
    SCOPED_TRACE(sound.line);
    expect_usable(sound);
    check(sound);
    lines.insert(sound.line);
  }
  EXPECT_EQ(lines.size(), preset_seeds);
  EXPECT_EQ(zzfx_preset(preset, 5), zzfx_preset(preset, 5));
}

TEST(ZzfxPresets, APickupIsTwoHighNotesGoingUp) {
  for_each_seed(ZzfxPreset::pickup, [](const PresetSound& sound) {
    EXPECT_GT(sound.pitch_at(0), 650);
    EXPECT_GT(sound.pitch_at(0.6) / sound.pitch_at(0), 1.2);
    EXPECT_NEAR(sound.pitch_at(0.8) / sound.pitch_at(0.6), 1, 0.02);
  });
}

TEST(ZzfxPresets, ALaserFallsByMoreThanAnOctave) {
  for_each_seed(ZzfxPreset::laser,
                [](const PresetSound& sound) { EXPECT_LT(sound.pitch_at(0.7), sound.pitch_at(0) / 2); });
}

TEST(ZzfxPresets, AnExplosionIsLongLowAndNoisy) {
  for_each_seed(ZzfxPreset::explosion, [](const PresetSound& sound) {
    EXPECT_GT(sound.seconds(), 0.7);
    EXPECT_LT(centroid_hz(sound.part(0.1, 8192), zzfx_rate), 700);
    EXPECT_LT(periodicity(sound.part(0.1, 16384)), 0.6);
  });
}

TEST(ZzfxPresets, AHitIsShortAndLoudestAtOnce) {
  for_each_seed(ZzfxPreset::hit, [](const PresetSound& sound) {
    EXPECT_LT(sound.seconds(), 0.25);
    EXPECT_GT(rms_db(sound.part(0, 441)), rms_db(sound.part(0.5, 441)) + 4);
  });
}

TEST(ZzfxPresets, AJumpRises) {
  for_each_seed(ZzfxPreset::jump, [](const PresetSound& sound) {
    EXPECT_GT(sound.pitch_at(0.4), sound.pitch_at(0) * 1.15);
    EXPECT_GT(sound.pitch_at(0.8), sound.pitch_at(0.4) * 1.15);
  });
}

TEST(ZzfxPresets, ABlipIsOneBriefNote) {
  for_each_seed(ZzfxPreset::blip, [](const PresetSound& sound) {
    EXPECT_LT(sound.seconds(), 0.1);
    EXPECT_NEAR(sound.pitch_at(0.5) / sound.pitch_at(0), 1, 0.03);
  });
}

TEST(ZzfxPresets, APowerupClimbsForLongerThanAJump) {
  for_each_seed(ZzfxPreset::powerup, [](const PresetSound& sound) {
    EXPECT_GT(sound.seconds(), 0.45);
    EXPECT_GT(sound.pitch_at(0.4), sound.pitch_at(0) * 1.15);
    EXPECT_GT(sound.pitch_at(0.8), sound.pitch_at(0.4) * 1.1);
  });
}

TEST(ZzfxPresets, AreFoundByNameInAnyCase) {
  EXPECT_EQ(find_zzfx_preset("Laser"), ZzfxPreset::laser);
  EXPECT_EQ(find_zzfx_preset("lazer"), std::nullopt);
}

TEST(ZzfxRandomize, GivesUsableSoundsAndDrawsEveryParameter) {
  std::array<std::set<double>, zzfx_parameter_count> values;
  for (std::uint64_t seed = 0; seed < preset_seeds; ++seed) {
    const ZzfxParams params = randomize_zzfx(seed);
    expect_usable(PresetSound{params});
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index].insert(params.*zzfx_parameters()[index].member);
  }
  for (std::size_t index = 0; index < values.size(); ++index)
    EXPECT_GE(values[index].size(), 4U) << zzfx_parameters()[index].name;
}

TEST(ZzfxMutate, MovesOnlyWhatIsSetAndByATenthAtMost) {
  for (std::uint64_t seed = 0; seed < preset_seeds; ++seed) {
    const ZzfxParams before = randomize_zzfx(seed), after = mutate_zzfx(before, seed);
    EXPECT_NE(after, before);
    EXPECT_EQ(after.shape, before.shape);
    expect_usable(PresetSound{after});
    for (const ZzfxParameter& parameter : zzfx_parameters()) {
      const double value = before.*parameter.member;
      ASSERT_NEAR(after.*parameter.member, value, value == parameter.default_value() ? 0 : std::abs(value) / 10)
          << parameter.name;
    }
  }
}

TEST(ZzfxMutate, NeverWalksOutOfTheUsableRange) {
  ZzfxParams params{.volume = 3.3, .sustain = 9.8};
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    params = mutate_zzfx(params, seed);
    ASSERT_LE(zzfx_seconds(params), zzfx_longest_seconds);
    ASSERT_LE(peak(PresetSound{params}.samples), 1);
  }
}

TEST(ZzfxLocks, HoldParametersThroughRandomizeAndMutate) {
  const ZzfxParams current{.volume = 0.77777, .frequency = 1234.5, .release = 0.3};
  const ZzfxLocks volume_and_frequency{0b101};
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    for (const ZzfxParams& next :
         {randomize_zzfx(seed, current, volume_and_frequency), mutate_zzfx(current, seed, volume_and_frequency)}) {
      EXPECT_EQ(next.volume, current.volume);
      EXPECT_EQ(next.frequency, current.frequency);
    }
  }
  EXPECT_EQ(randomize_zzfx(1, current, ZzfxLocks{}.set()), current);
}

}  // namespace
}  // namespace knell::test
