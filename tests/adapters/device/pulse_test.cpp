#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <future>
#include <numbers>
#include <thread>

#include "knell/files.hpp"
#include "rig.hpp"

namespace knell::test {
namespace {

const std::string stereo_speakers = "front-left,front-right";
const std::string six_speakers = "front-left,front-right,front-center,lfe,rear-left,rear-right";
const std::string eight_speakers = six_speakers + ",side-left,side-right";
// Long, so that a busy machine does not break the sound up.
constexpr float roomy_buffer = 0.05F;

/// A PulseAudio server of the test's own, which is all that the device and the tools can reach.
class Pulse : public GameRig {
 protected:
  void SetUp() override {
    if (!Process{{"pulseaudio", "--version"}}.succeeds()) GTEST_SKIP() << "PulseAudio is not installed";
  }

  void start_server(const std::string& speakers = stereo_speakers) {
    std::filesystem::remove(folder / "socket");
    server.emplace(std::vector<std::string>{
        "pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", "--realtime=no",
        "--high-priority=no", "-L", "module-null-sink " + sink_options("main", speakers), "-L",
        "module-native-protocol-unix auth-anonymous=1 socket=" + (folder / "socket").string()});
    ASSERT_TRUE(run_until([] { return Process{{"pactl", "info"}}.succeeds(); }));
  }

  static std::string sink_options(const std::string& name, const std::string& speakers = stereo_speakers,
                                  const std::string& description = {}) {
    // Without rewinds a null sink works in short blocks, and so starts a new stream at once.
    return "norewinds=1 format=float32le rate=48000 sink_name=" + name + " channel_map=" + speakers +
           " sink_properties=device.description=" + (description.empty() ? name : description);
  }

  static Signal samples_in(const std::filesystem::path& raw) {
    const std::string bytes = file_contents(raw);
    Signal samples(bytes.size() / sizeof(float));
    bytes.copy(reinterpret_cast<char*>(samples.data()), samples.size() * sizeof(float));
    return samples;
  }

  /// Half a second of what reaches a sink, interleaved. A stall leaves a gap of silence, which it can leave out.
  Signal listen(const std::string& sink = "main", const std::string& speakers = stereo_speakers,
                bool with_gaps = true) {
    const auto path = folder / "heard.raw";
    const auto channels = std::ranges::count(speakers, ',') + 1;
    const Process parec{
        {"parec", "--raw", "--format=float32le", "--rate=48000", "--latency-msec=20", "--device=" + sink + ".monitor",
         "--channels=" + std::to_string(channels), "--channel-map=" + speakers},
        path};
    const auto count = static_cast<std::size_t>(channels * 48000 / 2);
    Signal heard;
    EXPECT_TRUE(run_until([&] {
      if (std::filesystem::file_size(path) < count * sizeof(float)) return false;
      const Signal all = samples_in(path);
      heard.clear();
      for (auto frame = all.begin(); all.end() - frame >= channels; frame += channels) {
        if (with_gaps || std::count(frame, frame + channels, 0.0F) < channels)
          heard.insert(heard.end(), frame, frame + channels);
      }
      return heard.size() >= count;
    }));
    heard.resize(count);
    return heard;
  }

  /// The best of several stretches, since the system may drop some audio when it is busy.
  static ToneFit best_fit(SignalView signal, double hz) {
    ToneFit best;
    for (std::size_t at = 0; at + 960 <= signal.size(); at += 960) {
      const ToneFit fit = fit_tone(signal.subspan(at, 960), hz);
      if (fit.amplitude > 0.01 && fit.sinad_db > best.sinad_db) best = fit;
    }
    return best;
  }

  bool tone_reaches(const std::string& sink) {
    return run_until([&] {
      const ToneFit fit = best_fit(channel(listen(sink), 0), 1000);
      return fit.sinad_db > 80 && std::abs(fit.amplitude - 0.5) < 0.001;
    });
  }

  struct Speaker {
    int channel;
    float degrees;
  };

  /// Plays a different tone from the direction of each speaker.
  void expect_own_sounds(const std::string& layout, const std::vector<Speaker>& speakers) {
    const auto hz_of = [](const Speaker& speaker) { return 300.0 + 200 * speaker.channel; };
    for (const Speaker& speaker : speakers) {
      const float angle = speaker.degrees * std::numbers::pi_v<float> / 180;
      engine.play(Sound::from_samples({1, 48000, sine(hz_of(speaker), 1, 48000, 0.3)}, {.loop = true}),
                  {.position = Vec3{std::sin(angle), 0, -std::cos(angle)}});
    }
    run_for(0.4);
    const Signal heard = listen("main", layout, false);
    for (const Speaker& speaker : speakers) {
      const ToneFit own = best_fit(channel(heard, speaker.channel, engine.channels()), hz_of(speaker));
      EXPECT_NEAR(own.amplitude, 0.3, 0.03) << "channel " << speaker.channel;
      EXPECT_GT(own.sinad_db, 40) << "channel " << speaker.channel;
    }
    EXPECT_EQ(peak(channel(heard, 3, engine.channels())), 0) << "LFE";
  }

  const std::string address = "unix:" + (folder / "socket").string();
  const std::string no_bus = "unix:path=" + (folder / "no-bus").string();
  const ScopedVariable pulse{"PULSE_SERVER", address.c_str()}, no_cards{"ALSA_CONFIG_PATH", "/dev/null"},
      home{"HOME", folder.path().c_str()}, config{"XDG_CONFIG_HOME", folder.path().c_str()},
      runtime{"XDG_RUNTIME_DIR", folder.path().c_str()}, session_bus{"DBUS_SESSION_BUS_ADDRESS", no_bus.c_str()},
      system_bus{"DBUS_SYSTEM_BUS_ADDRESS", no_bus.c_str()}, audio{"KNELL_AUDIO", nullptr};
  std::optional<Process> server;
};

TEST_F(Pulse, PlaysAndRecordsWithTheDefaultSettings) {
  start_server();
  EXPECT_EQ(*output_devices(), std::vector<std::string>{"main"});
  const ScopedVariable record{"KNELL_RECORD", (folder / "mix.wav").c_str()};
  {
    const Device device{engine};
    EXPECT_EQ(device.name(), "default");
    play_tone();
    EXPECT_TRUE(tone_reaches("main"));
  }
  const Samples recorded = *load_audio(folder / "mix.wav").samples();
  EXPECT_NEAR(static_cast<double>(recorded.frames()), static_cast<double>(engine.clock()), 4800);
  EXPECT_GT(fit_tone(SignalView{channel(recorded.interleaved, 1)}.last(9600), 1000).sinad_db, 80);
  EXPECT_TRUE(log.empty());
}

TEST_F(Pulse, KeepsTimeWhileTheServerIsDeadAndComesBack) {
  start_server();
  const Device device{engine, {.buffer = roomy_buffer}};
  play_tone();
  ASSERT_TRUE(tone_reaches("main"));

  const auto killed = std::chrono::steady_clock::now();
  const std::uint64_t clock_then = engine.clock();
  server.reset();
  EXPECT_TRUE(run_until([&] { return !device.is_audible(); }));
  const Voice voice = engine.play(Sound::from_samples({1, 48000, sine(440, 0.7)}));
  EXPECT_TRUE(run_until([&] { return !engine.is_playing(voice); }));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - killed;
  EXPECT_LT(static_cast<double>(engine.clock() - clock_then) / 48000, elapsed.count() + 0.3) << "time raced ahead";

  start_server();
  EXPECT_TRUE(tone_reaches("main"));
  EXPECT_TRUE(device.is_audible());
  EXPECT_EQ(lines_with("lost the sound card"), 1);
}

TEST_F(Pulse, KeepsTimeWhileTheServerHangs) {
  start_server();
  const Device device{engine, {.buffer = roomy_buffer}};
  play_tone();
  server->send(SIGSTOP);
  EXPECT_TRUE(run_until([&] { return !device.is_audible(); }));
  run_for(0.7);
  server->send(SIGCONT);
  EXPECT_TRUE(tone_reaches("main"));
}

TEST_F(Pulse, KeepsTimeWhileTheSinkIsSuspendedAndFadesBackIn) {
  start_server();
  const Device device{engine, {.buffer = roomy_buffer}};
  engine.play(Sound::from_samples({1, 48000, Signal(4800, 0.5F)}, {.loop = true}));
  run_for(0.2);
  ASSERT_TRUE(Process({"pactl", "suspend-sink", "main", "1"}).succeeds());
  EXPECT_TRUE(run_until([&] { return !device.is_audible(); }));
  run_for(1.5);
  EXPECT_FALSE(device.is_audible());

  const auto path = folder / "heard.raw";
  const Process parec{{"parec", "--raw", "--format=float32le", "--rate=48000", "--latency-msec=20"}, path};
  EXPECT_TRUE(run_until([&] {
    Process({"pactl", "list", "short", "source-outputs"}, folder / "listeners").succeeds();
    return std::filesystem::file_size(folder / "listeners") > 0;
  }));
  ASSERT_TRUE(Process({"pactl", "suspend-sink", "main", "0"}).succeeds());
  Signal heard;
  ASSERT_TRUE(run_until([&] { return peak(heard = samples_in(path)) > 0.49; }));
  EXPECT_LT(*std::ranges::find_if(heard, [](float sample) { return sample != 0; }), 0.01) << "old sound was kept";
  EXPECT_EQ(lines_with("lost the sound card"), 1);
  EXPECT_EQ(device.name(), "default");
}

TEST_F(Pulse, ClosesPromptlyHoweverLongTheServerHasHung) {
  start_server();
  for (const bool has_noticed : {false, true}) {
    std::optional<Device> device{std::in_place, engine};
    run_for(0.1);
    server->send(SIGSTOP);
    if (has_noticed) run_for(1);
    auto closing = std::async(std::launch::async, [&] { device.reset(); });
    EXPECT_EQ(closing.wait_for(std::chrono::seconds{10}), std::future_status::ready) << has_noticed;
    server->send(SIGCONT);
  }
}

/// Holds up the audio thread when asked to.
struct Stall final : OutputTap {
  void write(std::span<const float> /*interleaved*/, int /*channels*/, bool /*may_wait*/) override {
    if (wanted.exchange(false)) std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
  std::atomic<bool> wanted = false;
};

TEST_F(Pulse, TheServerHoldsMoreAfterDropoutsAndTheDeviceSaysHowMuch) {
  start_server();
  const auto stall = std::make_shared<Stall>();
  engine.add_tap(stall);
  const Device device{engine};
  EXPECT_NEAR(device.latency(), 0.025, 0.001);
  const auto server_latency = [&] {
    Process({"env", "LC_ALL=C", "pactl", "list", "sink-inputs"}, folder / "streams").succeeds();
    const std::string listed = file_contents(folder / "streams");
    double seconds = 0;
    for (const std::string label : {"Buffer Latency:", "Sink Latency:"})
      if (const auto at = listed.find(label); at != listed.npos)
        seconds += std::stod(listed.substr(at + label.size())) / 1e6;
    return seconds;
  };
  EXPECT_TRUE(run_until([&] {
    stall->wanted = true;
    run_for(0.2);
    return server_latency() >= 0.06;
  }));
  EXPECT_LE(server_latency(), 0.1);
  EXPECT_TRUE(run_until([&] { return std::abs(device.latency() - server_latency()) < 0.01; }));
}

TEST_F(Pulse, PlaysOutWhatIsQueuedWhenItCloses) {
  start_server();
  const auto path = folder / "heard.raw";
  const Process parec{{"parec", "--raw", "--format=float32le", "--rate=48000", "--latency-msec=20"}, path};
  ASSERT_TRUE(run_until([&] { return std::filesystem::file_size(path) > 0; }));
  {
    const Device device{engine, {.buffer = roomy_buffer}};
    engine.play(Sound::from_samples({1, 48000, Signal(4800, 0.5F)}, {.loop = true}));
    run_for(0.3);
  }
  const auto enough = std::filesystem::file_size(path) + 100'000;
  ASSERT_TRUE(run_until([&] { return std::filesystem::file_size(path) > enough; }));
  const Signal heard = samples_in(path);
  EXPECT_NEAR(peak(heard), 0.5, 0.001);
  const auto last = std::find_if(heard.rbegin(), heard.rend(), [](float sample) { return sample != 0; });
  ASSERT_NE(last, heard.rend());
  EXPECT_LT(*last, 0.01) << "the end of the fade was cut off";
}

TEST_F(Pulse, WithNoServerItLooksQuietlyAndTakesAlsasDefault) {
  testing::internal::CaptureStderr();
  EXPECT_FALSE(output_devices());
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  folder.write("alsa.conf", "pcm.!default { type null }");
  const ScopedVariable card{"ALSA_CONFIG_PATH", (folder / "alsa.conf").c_str()};
  EXPECT_TRUE(output_devices());
}

TEST_F(Pulse, TakesUpAServerThatStartsLater) {
  EXPECT_FALSE(output_devices());
  const Device device{engine, {.buffer = roomy_buffer}};
  EXPECT_FALSE(device.is_audible());
  play_tone();
  start_server();
  EXPECT_TRUE(tone_reaches("main"));
}

TEST_F(Pulse, TheDefaultStandsInWhileAChosenOutputIsUnplugged) {
  start_server();
  const std::vector<std::string> plug_in{"pactl", "load-module", "module-null-sink", sink_options("headset")};
  ASSERT_TRUE(Process(plug_in, folder / "module").succeeds());
  Device device{engine, {.name = "headset", .buffer = roomy_buffer}};
  play_tone();
  EXPECT_TRUE(tone_reaches("headset"));
  EXPECT_EQ(peak(listen("main")), 0);

  ASSERT_TRUE(
      Process({"pactl", "unload-module", std::to_string(std::stoi(file_contents(folder / "module")))}).succeeds());
  EXPECT_TRUE(run_until([&] { return device.name() == "default"; }));
  EXPECT_TRUE(tone_reaches("main"));
  ASSERT_TRUE(Process{plug_in}.succeeds());
  EXPECT_TRUE(tone_reaches("headset"));
  device.select("main");
  EXPECT_TRUE(tone_reaches("main"));
}

TEST_F(Pulse, EachSurroundSpeakerGetsItsOwnSound) {
  start_server(six_speakers);
  const Device device{engine, {.buffer = roomy_buffer}};
  EXPECT_EQ(device.channels(), 2);
  engine.set_mode(OutputMode::surround_5_1);
  EXPECT_TRUE(run_until([&] { return device.channels() == 6; }));
  expect_own_sounds(six_speakers, {{0, -30}, {1, 30}, {2, 0}, {4, -110}, {5, 110}});
}

TEST_F(Pulse, SevenPointOneReachesTheSideSpeakers) {
  start_server(eight_speakers);
  engine.set_mode(OutputMode::surround_7_1);
  const Device device{engine, {.buffer = roomy_buffer}};
  EXPECT_EQ(device.channels(), 8);
  expect_own_sounds(eight_speakers, {{0, -30}, {1, 30}, {2, 0}, {4, -150}, {5, 150}, {6, -90}, {7, 90}});
}

TEST_F(Pulse, SurroundPlaysAsStereoOnAStereoCard) {
  start_server();
  engine.set_mode(OutputMode::surround_7_1);
  const Device device{engine, {.buffer = roomy_buffer}};
  EXPECT_EQ(device.channels(), 2);
  engine.play(Sound::from_samples({1, 48000, sine(300, 1)}, {.loop = true}), {.position = Vec3{-0.7F, 0, 0.7F}});
  run_for(0.3);
  const Signal heard = listen("main", stereo_speakers, false);
  const double left = best_fit(channel(heard, 0), 300).amplitude, right = best_fit(channel(heard, 1), 300).amplitude;
  EXPECT_NEAR(std::hypot(left, right), 0.5, 0.02) << "no power is lost with the rear speakers";
  EXPECT_GT(left, 2 * right);
}

/// The leak sanitizer cannot tell a handle that we forget from what libpulse keeps for itself.
TEST_F(Pulse, LeavesNoFileOrThreadBehind) {
  start_server();
  const auto entries = [](const char* path) { return std::distance(std::filesystem::directory_iterator{path}, {}); };
  const auto use_a_card = [&] {
    const Device device{engine, {.name = "main"}};
    run_for(0.05);
  };
  // A sanitizer starts a thread of its own along with the first.
  std::thread{[] {}}.join();
  const auto has_closed = [&, threads = entries("/proc/self/task")] { return entries("/proc/self/task") <= threads; };
  use_a_card();
  // A device does not wait long for its card's thread to end.
  EXPECT_TRUE(run_until(has_closed));
  const auto files = entries("/proc/self/fd");
  use_a_card();
  EXPECT_TRUE(run_until(has_closed));
  EXPECT_EQ(entries("/proc/self/fd"), files);
}

TEST_F(Pulse, TellsTwoCardsWithOneNameApart) {
  start_server();
  ASSERT_TRUE(
      Process({"pactl", "load-module", "module-null-sink", sink_options("other", stereo_speakers, "main")}).succeeds());
  EXPECT_EQ(*output_devices(), (std::vector<std::string>{"main", "main (2)"}));
  const Device device{engine, {.name = "main (2)", .buffer = roomy_buffer}};
  play_tone();
  EXPECT_TRUE(tone_reaches("other"));
  EXPECT_EQ(peak(listen("main")), 0);
}

TEST_F(Pulse, FollowsTheDefaultToASurroundCardAndBack) {
  start_server();
  engine.set_mode(OutputMode::surround_7_1);
  const Device device{engine, {.buffer = roomy_buffer}};
  EXPECT_EQ(device.channels(), 2);
  ASSERT_TRUE(Process({"pactl", "load-module", "module-null-sink", sink_options("cinema", eight_speakers)}).succeeds());
  for (const auto& [sink, channels] : {std::pair{"cinema", 8}, std::pair{"main", 2}}) {
    ASSERT_TRUE(Process({"pactl", "set-default-sink", sink}).succeeds());
    EXPECT_TRUE(run_until([&, count = channels] { return device.channels() == count; })) << sink;
  }
}

TEST_F(Pulse, AServerThatAlreadyHangsDoesNotHoldTheGameUp) {
  start_server();
  server->send(SIGSTOP);
  const Device device{engine, {.buffer = roomy_buffer}};
  EXPECT_EQ(lines_with("does not answer"), 1);
  EXPECT_EQ(output_devices().error().message, "the sound server does not answer");
  play_tone();
  run_for(0.1);
  server->send(SIGCONT);
  EXPECT_TRUE(tone_reaches("main"));
}

/// Runs `use` on a socket and its address.
int unix_socket(const std::string& path, int (*use)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int handle = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  EXPECT_EQ(use(handle, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  return handle;
}

TEST_F(Pulse, AServerThatDiesWhileTheCardOpensIsOnlyMissed) {
  start_server();
  const int door = unix_socket(folder / "relay", bind);
  ASSERT_EQ(::listen(door, 1), 0);
  // It passes one connection on to the server, until that asks for the list of sinks.
  const std::jthread relay([&] {
    constexpr std::string_view list_sinks{"L\0\0\0\x16", 5};
    std::array<pollfd, 2> ends{
        {{accept(door, nullptr, nullptr), POLLIN, 0}, {unix_socket(folder / "socket", connect), POLLIN, 0}}};
    close(door);
    for (std::array<char, 4096> bytes{}; poll(ends.data(), ends.size(), -1) > 0;) {
      const std::size_t from = ends[0].revents != 0 ? 0 : 1;
      const auto size = static_cast<std::size_t>(std::max<ssize_t>(0, read(ends[from].fd, bytes.data(), bytes.size())));
      if (size == 0 || (from == 0 && std::string_view{bytes.data(), size}.find(list_sinks) != std::string_view::npos))
        break;
      send(ends[1 - from].fd, bytes.data(), size, MSG_NOSIGNAL);
    }
    for (const pollfd& end : ends) close(end.fd);
  });
  const ScopedVariable relayed{"PULSE_SERVER", ("unix:" + (folder / "relay").string()).c_str()};
  const Device device{engine};
  run_for(0.1);
  EXPECT_FALSE(device.is_audible());
  EXPECT_EQ(lines_with("no sound card"), 1);
}

/// A PipeWire of the test's own, with the long quantum that it takes in every virtual machine.
class PipeWire : public Pulse {
 protected:
  void SetUp() override {
    if (!Process{{"wireplumber", "--help"}}.succeeds()) GTEST_SKIP() << "PipeWire is not installed";
    folder.write("pipewire/pipewire.conf.d/vm.conf", "context.properties = { default.clock.min-quantum = 1024 }");
    folder.write("pipewire/pipewire-pulse.conf.d/vm.conf",
                 "pulse.properties = { pulse.min.quantum = 1024/48000 server.address = [\"" + address + "\"] }");
    // The session manager links streams, and leaves the machine's own hardware alone.
    folder.write("wireplumber/bluetooth.lua.d/90-enable-all.lua", "");
    folder.write("wireplumber/main.lua.d/90-enable-all.lua",
                 "load_module('metadata') default_access.enable() device_defaults.enable()");
    folder.write("wireplumber/main.lua.d/50-default-access-config.lua",
                 "default_access.enabled = true default_access.properties = {} default_access.rules = {}");
    server.emplace(std::vector<std::string>{"pipewire"});
    ASSERT_TRUE(run_until([] { return Process{{"pw-cli", "info", "0"}}.succeeds(); }));
    session.emplace(std::vector<std::string>{"wireplumber"});
    pulse_server.emplace(std::vector<std::string>{"pipewire-pulse"});
    ASSERT_TRUE(
        run_until([] { return Process{{"pactl", "load-module", "module-null-sink", "sink_name=main"}}.succeeds(); }));
    ASSERT_TRUE(run_until([] { return Process{{"pactl", "set-default-sink", "main"}}.succeeds(); }));
  }

  const ScopedVariable state{"XDG_STATE_HOME", folder.path().c_str()},
      socket{"PIPEWIRE_RUNTIME_DIR", folder.path().c_str()};
  std::optional<Process> session, pulse_server;
};

TEST_F(PipeWire, PlaysOnAfterDropoutsWithALongQuantum) {
  const auto stall = std::make_shared<Stall>();
  engine.add_tap(stall);
  const Device device{engine};
  play_tone();
  ASSERT_TRUE(tone_reaches("main"));
  EXPECT_GT(device.latency(), 1024.0 / 48000);
  for (int i = 0; i < 4; ++i) {
    stall->wanted = true;
    run_for(0.3);
  }
  EXPECT_TRUE(tone_reaches("main"));
  EXPECT_EQ(lines_with("lost the sound card"), 0);
}

}  // namespace
}  // namespace knell::test
