#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <chrono>
#include <csignal>
#include <thread>

#include "knell/files.hpp"
#include "rig.hpp"

namespace knell::test {
namespace {

using SilentDevice = GameRig;
using Recording = GameRig;

/// The frames from the first that is not zero.
SignalView from_onset(SignalView signal) {
  return signal.subspan(std::ranges::find_if(signal, [](float sample) { return sample != 0; }) - signal.begin());
}

Signal left_of(const std::filesystem::path& path) {
  const Samples recorded = *load_audio(path, Storage::memory).samples();
  return channel(recorded.interleaved, 0, recorded.channels);
}

TEST_F(SilentDevice, KeepsTimeSoThatSoundsEnd) {
  const auto start = std::chrono::steady_clock::now();
  {
    const Device device{engine, {.silent = true}};
    EXPECT_FALSE(device.is_audible());
    const Voice voice = engine.play(Sound::from_samples({1, 48000, sine(440, 0.3)}));
    EXPECT_TRUE(run_until([&] { return !engine.is_playing(voice); }));
    EXPECT_GT(device.load(), 0);
  }
  const double rendered = static_cast<double>(engine.clock()) / 48000;
  EXPECT_GE(rendered, 0.3);
  EXPECT_LE(rendered, std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count() + 0.02);
  EXPECT_TRUE(log.empty());
}

#ifndef _WIN32  // It counts sleeps with getrusage().
TEST_F(SilentDevice, SleepsOnceNothingPlaysAndCatchesUpForTheNextSound) {
  using Clock = std::chrono::steady_clock;
  const auto seconds_since = [](Clock::time_point then) {
    return std::chrono::duration<double>{Clock::now() - then}.count();
  };
  const auto sleeps = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_nvcsw);
  };
  const Device device{engine, {.silent = true}};
  const auto started = Clock::now();
  // A round can meet the device's own catching up, but hardly all of them.
  double least_lag = 1;
  for (int round = 0; round < 3; ++round) {
    const auto idle_from = Clock::now();
    const double before = sleeps();
    std::this_thread::sleep_for(std::chrono::milliseconds{260});
    const double count = sleeps() - before;
    EXPECT_LT(count, 20 + 60 * seconds_since(idle_from));

    const Voice voice = play_tone();
    const double due = seconds_since(started);
    engine.update(0.01);
    EXPECT_FALSE(engine.is_idle());
    least_lag = std::min(least_lag, due - static_cast<double>(engine.clock()) / 48000);
    engine.stop(voice);
    ASSERT_TRUE(run_until([&] { return engine.is_idle(); }));
  }
  EXPECT_LE(least_lag, 0.001);
}
#endif

TEST_F(SilentDevice, OnlyTheNewestOfSeveralPlaysTheEngine) {
  const auto start = std::chrono::steady_clock::now();
  const auto plays_on = [&] {
    const std::uint64_t from = engine.clock();
    return run_until([&] { return engine.clock() > from + 9600; });
  };
  auto device = std::make_unique<Device>(engine, DeviceSettings{.silent = true});
  {
    const Device newer{engine, {.silent = true}};
    EXPECT_TRUE(plays_on());
    // Most of the way to an idle device's next look at the clock.
    std::this_thread::sleep_for(std::chrono::milliseconds{70});
  }
  EXPECT_TRUE(plays_on());
  device = std::make_unique<Device>(engine, DeviceSettings{.silent = true});
  EXPECT_TRUE(plays_on());
  const double rendered = static_cast<double>(engine.clock()) / 48000;
  EXPECT_LE(rendered, std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count() + 0.05);
}

#ifdef __linux__
TEST_F(SilentDevice, TakesOverWithOneLineWhereAlsaHasNoCard) {
  const ScopedVariable no_server{"PULSE_SERVER", ("unix:" + (folder / "none").string()).c_str()},
      audio{"KNELL_AUDIO", nullptr};
  const ScopedVariable no_cards{"ALSA_CONFIG_PATH", folder.write("alsa.conf", "").c_str()};
  testing::internal::CaptureStderr();
  {
    const Device device{engine};
    EXPECT_FALSE(device.is_audible());
    run_for(1.3);  // Past a second attempt.
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(lines_with("no sound card"), 1);
  EXPECT_EQ(log.size(), 1U);
}

/// ALSA's file plug-in stands in for the hardware.
TEST_F(SilentDevice, PlaysThroughAlsaWhereThereIsNoSoundServer) {
  const std::string path = folder / "heard.raw";
  const auto config =
      folder.write("alsa.conf", "pcm.!default { type file slave.pcm { type null } format raw file \"" + path + "\" }");
  const ScopedVariable no_server{"PULSE_SERVER", ("unix:" + (folder / "none").string()).c_str()},
      card{"ALSA_CONFIG_PATH", config.c_str()}, audio{"KNELL_AUDIO", nullptr};
  play_tone();
  {
    // With this buffer it never opens the card anew after dropouts, which would empty the file.
    const Device device{engine, {.buffer = 0.05F}};
    EXPECT_TRUE(device.is_audible());
    run_for(0.2);
  }
  const std::string bytes = file_contents(path);
  Signal heard(bytes.size() / sizeof(float));
  bytes.copy(reinterpret_cast<char*>(heard.data()), heard.size() * sizeof(float));
  const Signal left = channel(heard, 0);
  EXPECT_GT(fit_tone(between(from_onset(left), 0.02, 0.12), 1000).sinad_db, 80);
}
#endif

TEST_F(SilentDevice, SaysOnceThatSoundsAreWaitingForAnUpdate) {
  const Device device{engine, {.silent = true}};
  play_tone();
  const std::uint64_t played_by = engine.clock();
  const auto doze = [] { std::this_thread::sleep_for(std::chrono::milliseconds{20}); };
  // The thread that says it may lag behind the clock, but not by ten seconds.
  while (lines_with("update") == 0 && engine.clock() < played_by + 480'000) doze();
  for (const std::uint64_t said_by = engine.clock(); engine.clock() < said_by + 14'400;) doze();
  EXPECT_EQ(lines_with("update"), 1);
}

TEST_F(SilentDevice, ObeysTheEnvironment) {
  const auto path = folder / "mix.wav";
  const ScopedVariable off{"KNELL_AUDIO", "OFF "}, mode{"KNELL_MODE", "5.1"},
      record{"KNELL_RECORD", to_utf8(path).c_str()};
  const ScopedVariable simd{"KNELL_SIMD", "scalar"};
  {
    const Device device{engine, {.silent = true, .obey_environment = false}};
    EXPECT_EQ(engine.mode(), OutputMode::stereo);
    EXPECT_FALSE(std::filesystem::exists(path));
  }
  {
    const Device device{engine};
    EXPECT_FALSE(device.is_audible());
    EXPECT_EQ(instruction_set(), "scalar");
    run_for(0.1);
  }
  EXPECT_TRUE(limit_instruction_set("avx512"));
  EXPECT_EQ(load_audio(path).format()->channels, 6);
  EXPECT_TRUE(log.empty());
}

TEST_F(SilentDevice, NamesEachVariableThatMakesNoSenseAndPlaysOn) {
  const ScopedVariable audio{"KNELL_AUDIO", "maybe"}, mode{"KNELL_MODE", "quad"}, simd{"KNELL_SIMD", "mmx"};
  const ScopedVariable record{"KNELL_RECORD", to_utf8(folder / "no/mix.wav").c_str()};
  const ScopedVariable ears{"KNELL_HRTF", to_utf8(folder.write("ears.sofa", "not ears")).c_str()};
  const Device device{engine, {.silent = true}};
  run_for(0.05);
  for (const char* words : {"KNELL_AUDIO", "KNELL_MODE", "KNELL_SIMD", "mix.wav"})
    EXPECT_EQ(lines_with(words), 1) << words;
  EXPECT_GE(lines_with("ears"), 1);
  EXPECT_EQ(engine.mode(), OutputMode::hrtf);
}

TEST_F(Recording, KeepsTheTailOfAGameThatEndsWithItsLastSound) {
  const ScopedVariable record{"KNELL_RECORD", to_utf8(folder / "mix.wav").c_str()};
  const Signal sound = white_noise(0.2);
  {
    const Device device{engine, {.silent = true}};
    const Voice voice = engine.play(Sound::from_samples({1, 48000, sound}));
    run_until([&] { return !engine.is_playing(voice); });
  }
  const Signal left = left_of(folder / "mix.wav");
  ASSERT_GE(from_onset(left).size(), sound.size());
  EXPECT_LE(largest_difference(from_onset(left).first(sound.size()), sound), 1.0 / 32768);
}

TEST_F(Recording, TheDeviceSaysWhetherItsFileWasWritten) {
  const auto outcome_for = [&](const char* path) {
    const ScopedVariable record{"KNELL_RECORD", path};
    Device device{engine, {.silent = true}};
    run_for(0.05);
    return device.finish_recording();
  };
  EXPECT_TRUE(outcome_for(nullptr));
  EXPECT_TRUE(outcome_for(to_utf8(folder / "mix.wav").c_str()));
  EXPECT_GE(load_audio(folder / "mix.wav").format()->seconds(), 0.05);
#ifdef __linux__
  EXPECT_EQ(outcome_for("/dev/full").error().message, "/dev/full: cannot write: No space left on device");
  EXPECT_EQ(log.size(), 1U);
#endif
}

TEST_F(Recording, HoldsAStreamThatTheDeviceDecodes) {
  const Signal music = white_noise(1);
  ASSERT_TRUE(write_wav(folder / "music.wav", {1, 48000, music}, WavEncoding::float32));
  {
    const Recorder recorder{engine, folder / "mix.wav", {.float_samples = true}};
    const Device device{engine, {.silent = true}};
    const Voice voice = engine.play(load_audio(folder / "music.wav", Storage::stream));
    run_until([&] { return !engine.is_playing(voice); });
  }
  const Signal left = left_of(folder / "mix.wav");
  ASSERT_GE(from_onset(left).size(), music.size());
  EXPECT_EQ(largest_difference(from_onset(left).first(music.size()), music), 0);
}

TEST_F(Recording, LosesNothingWhenUpdatesMixFasterThanRealTimeAndTheModeChanges) {
  engine.set_mix_in_update(true);
  Recorder recorder{engine, folder / "mix.wav"};
  play_tone();
  for (int i = 0; i < 1200; ++i) {
    if (i == 600) engine.set_mode(OutputMode::surround_5_1);
    engine.update(1.0 / 60);
  }
  EXPECT_TRUE(recorder.finish());
  const Signal left = left_of(folder / "mix.wav");
  EXPECT_EQ(left.size(), engine.clock());
  EXPECT_GT(fit_tone(between(left, 1, 9), 1000).sinad_db, 80);
  EXPECT_NEAR(fit_tone(between(left, 11, 19), 1000).amplitude, 0.5, 0.01);
}

#ifndef _WIN32
TEST_F(Recording, StillPlaysAfterTheGameIsKilled) {
  const auto path = folder / "mix.wav";
  const auto crash = [&] {
    const Recorder recorder{engine, path};
    play_tone();
    engine.update(0);
    const Device device{engine, {.silent = true}};
    run_until([&] {
      const Sound so_far = load_audio(path);
      return so_far.preload() && so_far.warnings().empty() && so_far.format()->seconds() > 0.3;
    });
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(crash(), testing::KilledBySignal(SIGKILL), "");
  const Sound recorded = load_audio(path);
  EXPECT_TRUE(recorded.warnings().empty());
  EXPECT_GT(recorded.format()->seconds(), 0.1);
  EXPECT_GT(fit_tone(from_onset(left_of(path)), 1000).sinad_db, 80);
}
#endif

}  // namespace
}  // namespace knell::test
