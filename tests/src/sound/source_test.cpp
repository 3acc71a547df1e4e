#include <gtest/gtest.h>

#include <numeric>

#include "knell/random.hpp"
#include "sound/generator.hpp"
#include "sound/sound_data.hpp"
#include "sound/stream_pump.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

Signal counting(std::size_t frames) {
  Signal signal(frames);
  std::iota(signal.begin(), signal.end(), 1.0F);
  return signal;
}

Signal unrolled(const Signal& samples, const Timeline& timeline, std::size_t frames) {
  Signal out(frames);
  Clip{Samples{1, 48000, samples}}.unroll(0, timeline, 0, out);
  return out;
}

}  // namespace

TEST(Timeline, TrimsLoopsBackAndForthAndLeavesItsLoop) {
  const Signal samples = counting(7);
  EXPECT_EQ(unrolled(samples, {2, 5}, 7), (Signal{0, 0, 3, 4, 5, 0, 0}));
  EXPECT_EQ(unrolled(samples, {1, 4, LoopRange{0, 7}}, 8), (Signal{0, 2, 3, 4, 2, 3, 4, 2}));
  Timeline timeline{0, 7, LoopRange{1, 5, true}};
  EXPECT_EQ(unrolled(samples, timeline, 15), (Signal{1, 2, 3, 4, 5, 4, 3, 2, 3, 4, 5, 4, 3, 2, 3}));
  timeline.leave_loop(5);
  EXPECT_EQ(unrolled(samples, timeline, 15), (Signal{1, 2, 3, 4, 5, 4, 3, 2, 3, 4, 5, 6, 7, 0, 0}));
  EXPECT_EQ(timeline.end(), 13);
}

TEST(Timeline, ACrossfadeHidesTheSeamAndKeepsThePowerAndTheLength) {
  const Signal tone = sine(101.3, 1);
  EXPECT_GT(largest_kink(unrolled(tone, {0, 48000, LoopRange{0, 48000}}, 200000)), 0.3);
  EXPECT_LT(largest_kink(unrolled(tone, {0, 48000, LoopRange{0, 48000}, 2400}, 200000)), 1e-3);

  const Signal noise = white_noise(2), looped = unrolled(noise, {0, 96000, LoopRange{48000, 96000}, 24000}, 144000);
  EXPECT_NEAR(rms_db(between(looped, 1.7, 1.8)), rms_db(noise), 0.2);
  EXPECT_EQ(largest_difference(between(looped, 2, 2.5), between(noise, 1, 1.5)), 0);
}

TEST(Timeline, AStreamUnrollsAnyAsAClipDoes) {
  const Signal noise = white_noise(0.7);
  const Sound sound = Sound::from_decoder([&] { return mono_sound(noise).open(); }, Storage::stream);
  const auto& definition = SoundAccess::definition(sound);
  Random random{8};
  Logger logger{{}};
  for (int trial = 0; trial < 40; ++trial) {
    const auto frame = [&](std::uint32_t below) { return std::int64_t{random.below(below)}; };
    const std::int64_t start = frame(30000);
    const LoopRange loop{start, start + 1 + frame(trial % 4 == 0 ? 20 : 20000), trial % 3 == 0};
    Timeline timeline{frame(2000), 33600 - frame(2000), loop, trial % 2 * frame(9000)};
    if (trial % 5 == 0) timeline.leave_loop(frame(80000));

    StreamPump pump;
    const auto source = definition->content->peek()->for_voice(definition);
    const auto reading = source->begin_track({timeline, timeline.first(), 800, false, pump});
    Signal streamed(120000);
    for (std::size_t at = 0; at < streamed.size(); at += 10000) {
      pump.fill(logger);
      reading->supply.ring->read(0, static_cast<std::int64_t>(at), std::span{streamed}.subspan(at, 10000));
      reading->supply.ring->move_to(static_cast<std::int64_t>(at + 10000));
    }
    EXPECT_LT(largest_difference(streamed, unrolled(noise, timeline, streamed.size())), 1e-6) << trial;
  }
}

TEST(Joins, SegmentsScheduledEndToEndSoundAsTheWhole) {
  Random random{6};
  for (const int rate : {44100, 22050, 32000, 96000}) {
    for (const bool adds_rounded_lengths : {false, true}) {
      const Signal tone = sine(220, 1, rate);
      Rig whole, pieces;
      whole.engine.play(mono_sound(tone, rate));
      std::uint64_t start = 0;
      for (std::size_t at = 0, count = 0; at < tone.size(); at += count) {
        count = std::min<std::size_t>(rate / 20 + random.below(rate / 10), tone.size() - at);
        Sound piece = mono_sound({tone.begin() + at, tone.begin() + at + count}, rate);
        pieces.engine.play(piece, {.start_frame = start});
        start = adds_rounded_lengths ? start + std::lround(static_cast<double>(count) * 48000 / rate)
                                     : (at + count) * 48000 / rate;
      }
      EXPECT_LT(db(largest_difference(pieces.run(0.95).left(), whole.run(0.95).left()) / 0.5), -60) << rate;
    }
  }
}

TEST(Generators, PlayAsTheirSamplesDoAndCanBeUsedAgain) {
  struct Reciter final : Generator {
    void render(std::int64_t first_frame, std::span<float> out) override {
      in_order = in_order && (first_frame == next || first_frame == 0);
      next = first_frame + std::ssize(out);
      std::copy_n(samples.begin() + first_frame, out.size(), out.begin());
    }
    std::int64_t frames() const override { return std::ssize(samples); }
    float level_at(std::int64_t /*frame*/) const override { return 0.3F; }
    float level_from(std::int64_t /*frame*/) const override { return 0.3F; }

    Signal samples;
    std::int64_t next = 0;
    bool in_order = true;
  };
  const auto generator = std::make_shared<Reciter>();
  const Sound generated = generator_sound(generator, 48000);
  for (const float pitch : {1.0F, 0.8F, 1.5F}) {
    generator->samples = sine(200 * pitch, 0.7);
    const auto render = [&](const Sound& sound) {
      Rig rig;
      const Voice voice = rig.engine.play(sound, {.pitch = pitch, .start_frame = 333});
      EXPECT_EQ(is_idle(generated), sound != generated);
      const Take take = rig.run(1.3, [&](double time) {
        if (time >= 0.1) time < 0.2 ? rig.engine.pause(voice) : rig.engine.resume(voice);
      });
      EXPECT_TRUE(is_idle(generated));
      return take.left();
    };
    EXPECT_LT(largest_difference(render(generated), render(mono_sound(generator->samples))), pitch == 1 ? 1e-6 : 1e-3)
        << pitch;
    EXPECT_TRUE(generator->in_order);
  }
}

}  // namespace knell::test
