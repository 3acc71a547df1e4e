#include <gtest/gtest.h>

#include <numbers>
#include <numeric>

#include "knell/zzfx.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

/// One signal, at a gain in each channel.
Samples spread_over(const Signal& signal, const std::vector<float>& gains) {
  Samples samples{static_cast<int>(gains.size()), 48000};
  for (const float sample : signal)
    for (const float gain : gains) samples.interleaved.push_back(sample * gain);
  return samples;
}

Sound with_format(const Samples& samples, std::uint32_t speakers, Ambisonics ambisonics, Storage storage) {
  class Labelled final : public Decoder {
   public:
    Labelled(std::unique_ptr<Decoder> inner, const AudioFormat& format) : inner_(std::move(inner)), format_(format) {}
    AudioFormat format() const override { return format_; }
    Result<std::size_t> read(std::span<float> interleaved) override { return inner_->read(interleaved); }
    Status seek(std::int64_t frame) override { return inner_->seek(frame); }

   private:
    std::unique_ptr<Decoder> inner_;
    AudioFormat format_;
  };
  const AudioFormat format{samples.channels, samples.rate, samples.frames(), {}, speakers, ambisonics};
  const auto open = [plain = Sound::from_samples(samples), format]() -> Result<std::unique_ptr<Decoder>> {
    return {std::make_unique<Labelled>(*plain.open(), format)};
  };
  return Sound::from_decoder(open, storage);
}

Sound one_channel(int channel, int channels, std::uint32_t speakers = 0, Storage storage = Storage::memory) {
  std::vector<float> gains(channels);
  gains[channel] = 1;
  return with_format(spread_over(white_noise(0.4, 48000, 0.2F), gains), speakers, Ambisonics::none, storage);
}

Take heard(const Sound& sound, OutputMode mode, const PlayOptions& options = {}, const Listener& listener = {}) {
  Rig rig{{.mode = mode, .air = false}};
  rig.engine.set_listener(listener);
  rig.engine.play(sound, options);
  return rig.run(0.4);
}

Vec3 towards(float degrees) {
  const float radians = degrees * std::numbers::pi_v<float> / 180;
  return {std::sin(radians), 0, -std::cos(radians)};
}

/// A level plane wave from a direction in the world.
Sound plane_wave(Vec3 from, Ambisonics kind, const Signal& signal = white_noise(0.4, 48000, 0.2F)) {
  if (kind == Ambisonics::ambix)
    return Sound::from_samples(spread_over(signal, {1, -from.x, from.y, -from.z}), {.ambix = true});
  return with_format(spread_over(signal, {std::sqrt(0.5F), -from.z, -from.x, from.y}), 0, kind, Storage::stream);
}

double mean(SignalView signal) {
  return std::accumulate(signal.begin(), signal.end(), 0.0) / static_cast<double>(signal.size());
}

}  // namespace

TEST(Channels, EachChannelOfASurroundSoundIsCopiedToItsOwnSpeaker) {
  struct Case {
    std::uint32_t speakers;
    OutputMode mode;
    std::vector<int> outputs;
  };
  const Signal noise = white_noise(0.4, 48000, 0.2F);
  for (const auto& [speakers, mode, outputs] : {Case{0, OutputMode::surround_5_1, {0, 1, 2, 3, 4, 5}},
                                                {0x60F, OutputMode::surround_5_1, {0, 1, 2, 3, 4, 5}},
                                                {0x60F, OutputMode::surround_7_1, {0, 1, 2, 3, 6, 7}},
                                                {0, OutputMode::surround_7_1, {0, 1, 2, 3, 4, 5, 6, 7}},
                                                {0, OutputMode::surround_5_1, {0, 1, 2, 3, 4, 5, 4, 5}},
                                                {0xB, OutputMode::surround_7_1, {0, 1, 3}}}) {
    for (int channel = 0; channel < std::ssize(outputs); ++channel) {
      const Storage storage = channel % 2 == 0 ? Storage::memory : Storage::stream;
      const Take take = heard(one_channel(channel, static_cast<int>(outputs.size()), speakers, storage), mode);
      EXPECT_EQ(largest_difference(take[outputs[channel]], noise), 0) << speakers << " " << channel;
      EXPECT_NEAR(take.level(), rms(noise), 1e-6);
    }
  }
}

TEST(Channels, OnHeadphonesEachSoundsAsASourceAtItsSpeakerDoes) {
  const Signal signal = octave_band(white_noise(0.4), 4000);
  const Sound mono = mono_sound(signal);
  for (const auto& [channel, degrees] : {std::pair{0, -30.0F}, {2, 0.0F}, {4, -110.0F}, {5, 110.0F}}) {
    const Take placed = heard(mono, OutputMode::hrtf, {.position = towards(degrees)});
    std::vector<float> gains(6);
    gains[channel] = 1;
    const Take surround = heard(Sound::from_samples(spread_over(signal, gains)), OutputMode::hrtf);
    EXPECT_LT(largest_difference(surround.interleaved, placed.interleaved), 1e-4);
  }
}

TEST(Channels, StereoGetsTheFoldOfItuRBs775AlsoWhenWideTracksRunOut) {
  const double level = rms(white_noise(0.4, 48000, 0.2F));
  const Take surround = heard(one_channel(4, 6), OutputMode::stereo);
  EXPECT_NEAR(rms(surround.left()), level * std::sqrt(0.5), 1e-6);
  EXPECT_EQ(peak(surround.right()), 0);

  Rig rig{{.mode = OutputMode::surround_5_1}};
  const Sound sound = one_channel(4, 6);
  for (int i = 0; i < 40; ++i) rig.engine.play(sound, {.volume = 0.01F});
  const Take take = rig.run(0.4);
  EXPECT_NEAR(rms(take[4]), 0.32 * level, 1e-5);
  EXPECT_NEAR(rms(take[0]), 0.08 * level * std::sqrt(0.5), 1e-5);
}

TEST(Channels, ASoundFieldStaysStillAsTheListenerTurns) {
  for (const auto mode : {OutputMode::stereo, OutputMode::hrtf, OutputMode::surround_7_1}) {
    const Take left = heard(plane_wave(towards(-90), Ambisonics::fuma), mode);
    EXPECT_GT(
        rms_db(left[mode == OutputMode::surround_7_1 ? 6 : 0]) - rms_db(left[mode == OutputMode::surround_7_1 ? 7 : 1]),
        6);
    // Facing any way, what comes from that far to the left sounds the same.
    for (const float facing : {0.0F, 70.0F, 180.0F}) {
      const Take turned =
          heard(plane_wave(towards(facing - 90), Ambisonics::ambix), mode, {}, {.forward = towards(facing)});
      EXPECT_LT(largest_difference(turned.interleaved, left.interleaved), 1e-5) << facing;
    }
    const Take overhead = heard(plane_wave({0, 1, 0}, Ambisonics::fuma), mode, {}, {.up = Vec3{1, 0, 0}});
    EXPECT_LT(largest_difference(overhead.interleaved, left.interleaved), 1e-5);
  }
}

TEST(Channels, ASoundFieldIsAboutAsLoudAsThePointThatItRecords) {
  const Signal signal = octave_band(white_noise(0.4), 1000);
  for (const auto mode : {OutputMode::stereo, OutputMode::hrtf, OutputMode::surround_5_1, OutputMode::surround_7_1}) {
    for (const float degrees : {0.0F, 50.0F, 90.0F, 170.0F}) {
      const double point = heard(mono_sound(signal), mode, {.position = towards(degrees)}).level();
      EXPECT_NEAR(db(heard(plane_wave(towards(degrees), Ambisonics::ambix, signal), mode).level() / point), 0, 3)
          << name_of(mode) << " " << degrees;
    }
  }
}

TEST(Channels, APlacedStereoSoundNarrowsWithDistanceAndKeepsItsLevel) {
  const Signal tone = sine(375, 0.4, 48000, 0.2);
  const Sound same = Sound::from_samples(spread_over(tone, {1, 1})),
              opposite = Sound::from_samples(spread_over(tone, {1, -1}));
  for (const float degrees : {0.0F, 90.0F, 200.0F}) {
    double last = 2;
    for (const float metres : {0.05F, 3.0F, 10.0F, 50.0F}) {
      const PlayOptions options{.position = towards(degrees) * metres, .falloff = Falloff::none, .radius = 2.0F};
      EXPECT_NEAR(db(heard(same, OutputMode::stereo, options).level() / rms(tone)), 0, 0.05);
      const double width = heard(opposite, OutputMode::stereo, options).level() / rms(tone);
      EXPECT_LT(width, last);
      // Two sources that are an angle apart leave the tangent of a quarter of it.
      if (degrees == 0 && metres > 4) {
        EXPECT_NEAR(width, std::tan(std::atan(2 / metres) / 2), 1e-3);
      }
      EXPECT_GT(width, metres < 1 ? 0.99 : 0.005);
      last = width;
    }
  }
  const Take inside = heard(one_channel(0, 2), OutputMode::stereo, {.position = Vec3{0, 0, -0.1F}, .radius = 10.0F});
  EXPECT_GT(rms_db(inside.left()) - rms_db(inside.right()), 40);
}

TEST(Channels, MonoHasBothChannelsInEachSpeaker) {
  const Take take = heard(one_channel(1, 2), OutputMode::mono);
  EXPECT_EQ(take.left(), take.right());
  EXPECT_GT(rms(take.left()), 0.05);
}

TEST(Dc, PlacedPresetsAddUpToNone) {
  const auto offset = [](const PlayOptions& options) {
    Rig rig;
    std::uint64_t seed = 0;
    const Take take = rig.run(1.5, [&](double /*time*/) {
      ++seed;
      rig.engine.play(Sound::zzfx(zzfx_preset(static_cast<ZzfxPreset>(seed % 7), seed)), options);
    });
    return std::abs(mean(between(take.left(), 0.5, 1.5)));
  };
  const double as_made = offset({.volume = 0.3F});
  EXPECT_GT(as_made, 0.005);
  EXPECT_LT(offset({.position = Vec3{-1, 0, 0}, .volume = 0.3F}), as_made / 20);
}

TEST(Dc, APlacedSoundLosesItsOffsetAndKeepsItsBass) {
  Signal signal = sine(40, 1, 48000, 0.3);
  for (float& sample : signal) sample += 0.2F;
  Rig rig;
  rig.engine.play(mono_sound(signal), {.position = Vec3{-1, 0, 0}});
  const Signal left = rig.run(1.5).left();
  EXPECT_NEAR(mean(between(left, 0.5, 1)), 0, 1e-4);
  EXPECT_NEAR(db(fit_tone(between(left, 0.5, 1), 40).amplitude / 0.3), -0.17, 0.02);
  EXPECT_LT(largest_kink(between(left, 1.01, 1.5)), 2e-4);
}

}  // namespace knell::test
