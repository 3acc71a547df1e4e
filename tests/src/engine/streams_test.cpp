#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "knell/live_sound.hpp"
#include "knell/random.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

Sound streamed_copy(const Sound& sound) {
  return Sound::from_decoder([sound] { return sound.open(); }, Storage::stream, sound.settings());
}

Sound stereo_noise(double seconds, SoundSettings settings = {}) {
  return Sound::from_samples({2, 44100, white_noise(2 * seconds, 44100, 0.2F)}, std::move(settings));
}

/// Stands for a file: counts what is done to it, and can be slow or gone.
struct Disk {
  explicit Disk(Sound samples) : file(std::move(samples)) {}

  class Reader final : public Decoder {
   public:
    explicit Reader(Disk& disk) : disk_(disk), inner_(*disk.file.open()) {}
    AudioFormat format() const override { return inner_->format(); }
    Result<std::size_t> read(std::span<float> interleaved) override {
      if (disk_.on_read) disk_.on_read();
      disk_.frames_read += interleaved.size() / format().channels;
      return inner_->read(interleaved);
    }
    Status seek(std::int64_t frame) override {
      ++disk_.seeks;
      return inner_->seek(frame);
    }

   private:
    Disk& disk_;
    std::unique_ptr<Decoder> inner_;
  };

  Sound stream() {
    const auto open = [this]() -> Result<std::unique_ptr<Decoder>> {
      if (replaced) return Error{"the file has changed"};
      return {std::make_unique<Reader>(*this)};
    };
    return Sound::from_decoder(open, Storage::stream, file.settings());
  }

  Sound file;
  bool replaced = false;
  std::atomic<std::size_t> frames_read{0}, seeks{0};
  std::function<void()> on_read{};
};

}  // namespace

TEST(Streams, PlayJustAsTheSameSoundInMemoryDoes) {
  // The two are resampled by different filters, which agree on low tones. These have whole cycles in the loop.
  const Signal left = sine(101 / 0.61, 2, 44100), right = sine(257 / 0.61, 2, 44100);
  Samples tones{2, 44100};
  for (std::size_t i = 0; i < left.size(); ++i) tones.interleaved.insert(tones.interleaved.end(), {left[i], right[i]});
  const Sound memory = Sound::from_samples(tones, {.loop = true, .loop_start = 0.7, .loop_end = 1.31});
  const auto render = [](const Sound& sound, float pitch, bool spatial) {
    Rig rig;
    const Voice voice =
        rig.engine.play(sound, {.position = spatial ? std::optional{Vec3{1, 0, -1}} : std::nullopt, .pitch = pitch});
    int frame = 0;
    const Take take = rig.run(2, [&](double) {
      if (++frame == 100) rig.engine.seek(voice, 1.0);
    });
    return Signal(take.interleaved.begin() + 100, take.interleaved.end());
  };
  for (const float pitch : {0.5F, 1.0F, 2.5F, 16.0F})
    for (const bool spatial : {false, true})
      EXPECT_LT(largest_difference(render(streamed_copy(memory), pitch, spatial), render(memory, pitch, spatial)), 2e-3)
          << pitch;
}

TEST(Streams, EndOnTheirLastSampleAndNeverStarveOffline) {
  const Signal noise = white_noise(3);
  Rig rig;
  const Voice voice = rig.engine.play(streamed_copy(mono_sound(noise)));
  Signal out(2 * 4 * 48000), expected = noise;
  rig.engine.render_offline(out);
  expected.resize(out.size() / 2);
  EXPECT_EQ(largest_difference(channel(out, 0), expected), 0);
  EXPECT_FALSE(rig.engine.is_playing(voice));
}

TEST(Streams, LongSoundsStreamByDefault) {
  const auto is_streamed = [](double seconds) {
    const Sound source = mono_sound(Signal(static_cast<std::size_t>(seconds * 1000)), 1000);
    return Sound::from_decoder([source] { return source.open(); }).is_streamed();
  };
  EXPECT_FALSE(is_streamed(stream_above_seconds));
  EXPECT_TRUE(is_streamed(stream_above_seconds + 1));
}

TEST(Streams, AStarvedStreamFadesAndRecovers) {
  Rig rig;
  rig.engine.set_serviced(true);
  rig.engine.play(streamed_copy(mono_sound(sine(101, 5))));
  const Signal left = rig.run(1.5,
                              [&](double time) {
                                if (time > 0.6) rig.engine.service();
                              })
                          .left();
  EXPECT_GT(rms(between(left, 0, 0.25)), 0.3);
  EXPECT_EQ(peak(between(left, 0.35, 0.6)), 0);
  EXPECT_GT(fit_tone(between(left, 0.7, 1.5), 101).sinad_db, 100);
  EXPECT_LT(largest_kink(left), 0.003);
}

TEST(Streams, ALayerComesBackInStepThoughItsDecoderIsLate) {
  const Sound theme = stereo_noise(3);
  const auto render = [](const Sound& sound, bool interrupt) {
    Rig rig;
    rig.engine.set_serviced(true);
    const Voice voice = rig.engine.play(sound);
    rig.engine.set_volume(voice, interrupt ? 0 : 1);
    rig.run(1, [&](double) { rig.engine.service(); });
    rig.engine.set_volume(voice, 1);
    return rig
        .run(0.5,
             [&](double time) {
               if (time > 0.05) rig.engine.service();
             })
        .left();
  };
  EXPECT_LT(largest_difference(between(render(streamed_copy(theme), true), 0.1, 0.5),
                               between(render(theme, false), 0.1, 0.5)),
            1e-4);
}

TEST(Streams, LayersStayInStepWhenTheMixerRunsDuringAnUpdate) {
  // Two layers that cancel while they are in step.
  Signal noise = white_noise(3);
  const Sound layer = mono_sound(noise);
  for (float& sample : noise) sample = -sample;
  Rig rig;
  // Its samples are made inside an update, so it stands for a device's callback at that moment.
  const auto interruption = [&] {
    return Sound::generated([&]() -> Result<Samples> {
      Signal block(2 * 480);
      rig.engine.render(block);
      return Samples{};
    });
  };
  rig.engine.play(layer);
  const Voice second = rig.engine.play(streamed_copy(mono_sound(noise)));
  ASSERT_EQ(peak(rig.run(0.2).left()), 0);

  rig.engine.set_volume(second, 0);
  ASSERT_GT(rms(rig.run(0.2).left()), 0.2);
  rig.engine.set_volume(second, 1);
  rig.engine.play(interruption());
  EXPECT_EQ(peak(between(rig.run(0.2).left(), 0.05, 0.2)), 0);
}

TEST(Streams, AStreamWhoseSourceVanishesFadesOutAndEndsWithOneError) {
  const Sound source = mono_sound(sine(101, 5));
  bool vanished = false;
  const Sound sound = Sound::from_decoder(
      [&]() -> Result<std::unique_ptr<Decoder>> { return vanished ? Error{"no such file"} : source.open(); },
      Storage::stream, {.name = "theme"});
  vanished = true;
  Rig rig;
  const Voice voice = rig.engine.play(sound);
  rig.engine.play(sound);
  EXPECT_LT(largest_kink(rig.run(0.6).left()), 0.006);
  EXPECT_FALSE(rig.engine.is_playing(voice));
  EXPECT_EQ(rig.log, std::vector<std::string>{"theme: the stream stopped: no such file"});
}

TEST(Streams, APausedStreamResumesWithNoDiskAndOutlivesItsFile) {
  Disk disk{mono_sound(white_noise(4))};
  const auto render = [&](const Sound& sound) {
    Rig rig;
    rig.engine.set_serviced(true);
    const auto service = [&](double) { rig.engine.service(); };
    const Voice voice = rig.engine.play(sound);
    rig.run(1, service);
    rig.engine.pause(voice);
    disk.replaced = true;
    rig.run(0.2, service);
    rig.engine.resume(voice);
    Signal heard = rig.run(0.4).left();
    const Signal later = rig.run(2, service).left();
    heard.insert(heard.end(), later.begin(), later.end());
    EXPECT_TRUE(rig.log.empty());
    return heard;
  };
  const Signal streamed = render(disk.stream());
  EXPECT_LT(largest_difference(streamed, render(disk.file)), 1e-6);
  EXPECT_EQ(disk.seeks, 1U);
}

TEST(Streams, OneSlowFileHoldsUpOneThread) {
  Disk slow{stereo_noise(3)};
  Rig rig;
  rig.engine.set_serviced(true);
  const Sound stuck = slow.stream();
  for (int i = 0; i < 3; ++i) rig.engine.play(stuck, {.volume = 0.3F, .pan = -1});
  rig.engine.play(streamed_copy(mono_sound(sine(101, 3))), {.pan = 1});
  rig.engine.update(0);
  std::promise<void> entered, released;
  std::once_flag once;
  slow.on_read = [&] {
    std::call_once(once, [&] {
      entered.set_value();
      released.get_future().wait();
    });
  };
  std::thread waiting{[&] { rig.engine.service(); }};
  entered.get_future().wait();
  EXPECT_GT(fit_tone(rig.run(2, [&](double) { rig.engine.service(); }).right(), 101).sinad_db, 100);
  released.set_value();
  waiting.join();
}

TEST(Streams, NoUpdateDoesMuchDecodingWhenManyComeBack) {
  std::vector<std::unique_ptr<Disk>> disks;
  Rig rig;
  const Sound file = mono_sound(white_noise(5, 48000, 0.01F));
  for (int i = 0; i < 16; ++i) rig.engine.play(disks.emplace_back(std::make_unique<Disk>(file))->stream());
  std::size_t most_frames = 0, most_seeks = 0;
  const auto count = [&](double) {
    std::size_t frames = 0, seeks = 0;
    for (const auto& disk : disks) {
      frames += disk->frames_read.exchange(0);
      seeks += disk->seeks.exchange(0);
    }
    most_frames = std::max(most_frames, frames);
    most_seeks = std::max(most_seeks, seeks);
  };
  rig.run(0.5, count);
  most_frames = most_seeks = 0;
  rig.engine.pause(Category::master);
  rig.run(0.25, count);
  rig.engine.resume(Category::master);
  rig.run(0.25, count);
  EXPECT_EQ(most_seeks, 0U);
  rig.engine.set_muted(Category::effects, true);
  rig.run(1.5, count);
  rig.engine.set_muted(Category::effects, false);
  const Take back = rig.run(0.5, count);
  EXPECT_LE(most_seeks, 2U);
  EXPECT_LE(most_frames, 32U * 4096);
  // All sixteen are in step again.
  EXPECT_NEAR(rms(between(back.left(), 0.3, 0.5)), 16 * 0.01 / std::sqrt(3), 0.002);
}

TEST(Streams, ACrowdOfVoicesDecodesTheFileOnce) {
  Disk disk{mono_sound(white_noise(10, 48000, 0.01F), 48000, {.loop = true})};
  const Sound sound = disk.stream();
  Rig rig;
  Random random{4};
  for (int i = 0; i < 40; ++i) rig.engine.play(sound, {.offset = random.uniform(0, 10)});
  rig.run(3);
  EXPECT_LE(disk.frames_read, 480000U);
}

TEST(Loading, APlayWaitsForAnotherThreadsPreloadWithoutStallingTheUpdate) {
  std::promise<void> entered, released;
  const Sound sound = Sound::generated([&]() -> Result<Samples> {
    entered.set_value();
    released.get_future().wait();
    return Samples{1, 48000, Signal(480, 0.25F)};
  });
  std::thread loader{[&] { EXPECT_TRUE(sound.preload()); }};
  entered.get_future().wait();
  Rig rig;
  const Voice voice = rig.engine.play(sound);
  rig.engine.stop(rig.engine.play(sound));
  EXPECT_EQ(peak(rig.run(0.1).left()), 0);
  EXPECT_TRUE(rig.engine.is_playing(voice));
  EXPECT_FALSE(sound.is_ready());
  released.set_value();
  loader.join();
  EXPECT_TRUE(sound.is_ready());
  EXPECT_EQ(std::ranges::count(rig.run(0.1).left(), 0.25F), 480);
}

TEST(LiveSounds, AreBackAtTheirLatencySecondsAfterAStall) {
  for (const double stall : {0.3, 2.0, 6.0}) {
    for (const bool sender_stalls : {true, false}) {
      constexpr int rate = 16000;
      const Signal speech = sine(200, 20, rate);
      LiveSound chat{{.rate = rate}};
      Rig rig{{.rate = rate}};
      rig.engine.play(chat.sound());
      double time = 0;
      std::size_t sent = 0;
      const auto send = [&](double since) {
        for (; static_cast<double>(sent + 320) <= (time + since) * rate; sent += 320)
          chat.push(std::span{speech}.subspan(sent, 320));
      };
      rig.run(2, send);
      if (sender_stalls) rig.run(stall);
      time = 2 + stall;
      const Signal after = rig.run(4, send).left();
      EXPECT_LT(chat.buffered(), 0.15) << stall;
      EXPECT_LT(largest_kink(after), 0.01) << stall;
    }
  }
}

TEST(LiveSounds, AreBackAtTheirLatencyWhenOneStallFollowsAnother) {
  constexpr int rate = 16000;
  const Signal packet(320, 0.1F);
  for (double second_stall = 3; second_stall < 6; second_stall += 0.5) {
    LiveSound chat{{.rate = rate}};
    Rig rig{{.rate = rate}};
    rig.engine.play(chat.sound());
    double sent = 0;
    rig.run(second_stall + 5, [&](double time) {
      if ((time > 1 && time < 2) || (time > second_stall && time < second_stall + 1)) return;
      for (; sent + 320 <= time * rate; sent += 320) chat.push(packet);
    });
    EXPECT_LT(chat.buffered(), 0.15) << second_stall;
  }
}

TEST(LiveSounds, StopDroppingABacklogThatTheGameKeepsUp) {
  const Signal chunk(480, 0.25F);
  LiveSound synth;
  Rig rig;
  rig.engine.play(synth.sound());
  const auto top_up = [&](double) {
    while (synth.buffered() < 0.4) synth.push(chunk);
  };
  rig.run(4, top_up);
  EXPECT_GT(std::ranges::min(rig.run(6, top_up).left()), 0.24);
}

TEST(LiveSounds, DropNothingThatIsMadeAheadOfTime) {
  const Signal chunk(4800, 0.25F);
  LiveSound speech;
  Rig rig;
  rig.engine.play(speech.sound());
  // Half as fast again as it plays.
  int frame = 0;
  const Signal left = rig.run(6,
                              [&](double) {
                                if (frame++ % 4 == 0) speech.push(chunk);
                              })
                          .left();
  EXPECT_GT(std::ranges::min(between(left, 0.2, 6)), 0.24);
  EXPECT_GT(speech.buffered(), 2.8);
}

TEST(LiveSounds, APhrasePushedWholePlaysExactlyAndEnds) {
  const Signal noise = white_noise(1);
  LiveSound live;
  EXPECT_EQ(live.push(noise), noise.size());
  live.finish();
  Rig rig;
  const Voice voice = rig.engine.play(live.sound());
  EXPECT_EQ(largest_difference(between(rig.run(1.2).left(), 0, 1), noise), 0);
  EXPECT_FALSE(rig.engine.is_playing(voice));
}

TEST(LiveSounds, AbsorbJitterAndADriftingClock) {
  for (const double drift : {-0.003, 0.003}) {
    constexpr int rate = 16000;
    constexpr std::size_t packet = 320;
    const Signal speech = sine(200, 41, rate);
    LiveSound live{{.rate = rate}};
    Rig rig{{.rate = 24000}};
    rig.engine.play(live.sound(), {.position = Vec3{1, 0, 0}});
    Random random{2};
    std::size_t sent = 0;
    const Signal right = rig.run(40,
                                 [&](double time) {
                                   const double arrived = (time * (1 + drift) - random.uniform(0, 0.03F)) * rate;
                                   for (; static_cast<double>(sent + packet) <= arrived; sent += packet)
                                     live.push(std::span{speech}.subspan(sent, packet));
                                 })
                             .right();
    // Uncorrected, this drift would use up the latency in 27 s or more than double it.
    for (double time = 0.5; time < 39.9; time += 0.01)
      ASSERT_GT(rms(between(right, time, time + 0.01, 24000)), 0.33) << time;
    EXPECT_NEAR(live.buffered(), 0.08, 0.04);
    EXPECT_NEAR(dominant_hz(between(right, 35, 40, 24000), 24000), 200 * (1 + drift), 0.15);
  }
}

TEST(LiveSounds, FadeThroughAGapAndRefuseWhatDoesNotFit) {
  LiveSound live{{.capacity = 1}};
  const Signal tone = sine(101, 2);
  Rig rig;
  rig.engine.play(live.sound());
  int frame = 0;
  const Signal left = rig.run(1.5,
                              [&](double) {
                                if (frame++ % 40 == 0) live.push(between(tone, 0, 0.3));
                              })
                          .left();
  EXPECT_LT(largest_kink(left), 0.007);
  EXPECT_EQ(peak(between(left, 0.35, 0.6)), 0);
  EXPECT_GT(rms(between(left, 0.7, 0.9)), 0.3);
  EXPECT_LE(live.push(tone), 48000U);
  EXPECT_DOUBLE_EQ(live.buffered(), 1);
}

TEST(LiveSounds, TakePushesFromSeveralThreads) {
  LiveSound live;
  const auto push = [&] {
    for (int i = 0; i < 100; ++i) live.push(Signal(120, 0.25F));
  };
  std::thread first{push}, second{push};
  first.join();
  second.join();
  live.finish();
  Rig rig;
  rig.engine.play(live.sound());
  EXPECT_EQ(std::ranges::count(rig.run(0.6).left(), 0.25F), 24000);
}

}  // namespace knell::test
