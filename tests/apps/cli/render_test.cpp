#include <algorithm>
#include <cmath>

#include "program.hpp"

namespace knell::test {
namespace {

/// Walls, a door that moves, bodies, a walker and moving sounds: as much as can differ between two renders.
const std::string busy_scene = R"(
    "duration": 1.5, "listener": {"position": [0, 1.7, 0]},
    "geometry": [{"box": {"min": [-6, -1, -6], "max": [6, 0, 6]}, "material": "stone"},
                 {"box": {"min": [-6, 3, -6], "max": [6, 4, 6]}, "material": "wood"},
                 {"box": {"min": [-6, 0, 3], "max": [6, 3, 4]}, "material": "stone"},
                 {"name": "door", "box": {"min": [2, 0, -1], "max": [2.1, 3, 1]}, "material": "wood"}],
    "emitters": [{"name": "hum", "sound": {"zzfx": {"shape": "saw"}}, "position": [4, 1, 0], "loop": true},
                 {"sound": {"impact": "metal"}, "position": [0, 2, -2], "orbit": {"period": 1}, "every": 0.21}],
    "bodies": [{"box": [0.4, 0.4, 0.4], "material": "wood", "position": [0, 1, -3]}],
    "walkers": [{"route": [[-3, 0, 1], [0, 0, 1]]}],
    "timeline": [{"time": 0.3, "move": "door", "by": [0, 0, 2], "over": 0.4},
                 {"time": 0.5, "move": "listener", "by": [1, 0, 0], "over": 0.5},
                 {"time": 1.1, "stop": "hum", "fade": 0.2}])";

TEST_F(Cli, AFlatSoundIsCopiedExactlyAtItsFrame) {
  for (const int rate : {8000, 22050, 44100, 48000, 192000}) {
    const Signal burst = white_noise(0.002, rate);
    write_audio("burst.wav", burst, rate);
    Signal expected(static_cast<std::size_t>(std::llround(1.00301 * rate)));
    std::string emitters;
    // The step walks the starts through every place in an update and in the mixer's quantum.
    for (int index = 0; index < 140; ++index) {
      const std::string start = std::to_string(index * 0.007013);
      emitters += (index > 0 ? "," : "") + std::string{R"({"sound": "burst.wav", "start": )"} + start + "}";
      std::ranges::copy(burst, expected.begin() + std::llround(std::stod(start) * rate));
    }
    const Samples mixed = mix(R"("duration": 1.00301, "output": {"rate": )" + std::to_string(rate) +
                              R"(}, "emitters": [)" + emitters + "]");
    EXPECT_EQ(mixed.rate, rate);
    EXPECT_TRUE(channel(mixed.interleaved, 0) == expected) << rate;
    EXPECT_TRUE(channel(mixed.interleaved, 1) == expected) << rate;
  }
}

TEST_F(Cli, WithNoDurationItEndsSoonAfterTheLastSound) {
  write_audio("tone.wav", sine(440, 0.3));
  const std::string keys =
      R"("sounds": {"tone": "tone.wav"}, "timeline": [{"time": 0, "play": "tone"}, {"time": 1, "play": "tone"}])";
  const Samples mixed = mix(keys);
  EXPECT_GE(mixed.frames(), 1.4 * 48000 - 1);
  EXPECT_LE(mixed.frames(), 1.42 * 48000);
  EXPECT_EQ(mix(keys, {"--block", "7"}).frames(), mixed.frames());

  const Signal ringing = channel(
      mix(keys + R"(, "room": "hall", "emitters": [{"sound": "tone", "position": [0, 0, -2]}])").interleaved, 0);
  EXPECT_GT(ringing.size(), 2 * 48000U);
  EXPECT_LT(db(peak(SignalView{ringing}.last(4800))), -90);
  EXPECT_GE(db(peak(SignalView{ringing}.last(4800 + 4800))), -93);
}

TEST_F(Cli, ABodyThatNeverRestsDoesNotFillTheDisk) {
  write_scene(R"("output": {"rate": 8000, "mode": "mono"}, "materials": {"ice": {"friction": 0}},
                 "geometry": [{"box": {"min": [-9, -1, -9], "max": [9, 0, 9]}, "material": "ice"}],
                 "bodies": [{"sphere": 0.1, "material": "ice", "position": [0, 0.1, -2], "spin": [0, 5, 0]}])");
  const Ran ran = run({"render", "a.scene.json", "-o", "a.wav"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(std::ranges::count(ran.err, '\n'), 1) << ran.err;
  EXPECT_NEAR(Printed::parse(ok({"info", "a.wav", "--json"}))["frames"].number() / 8000, 300, 2);
}

TEST_F(Cli, AnEmittersKeysOverrideItsSounds) {
  const Signal tone = sine(440, 0.1);
  write_audio("tone.wav", tone);
  const Samples mixed = mix(R"("duration": 0.1, "emitters": [{"volume_db": 0, "pitch": 1, "loop": false,
                               "sound": {"file": "tone.wav", "volume_db": -20, "pitch": 1.3, "loop": true}}])");
  EXPECT_TRUE(channel(mixed.interleaved, 0) == tone);
}

TEST_F(Cli, DriftGivesDopplerAndAJumpDoesNot) {
  write_audio("tone.wav", sine(1000, 1));
  const std::string emitter =
      R"("duration": 1, "emitters": [{"name": "car", "sound": "tone.wav", "loop": true, "position": [0, 0, -60])";
  const Signal coming = channel(mix(emitter + R"(, "velocity": [0, 0, 30]}])").interleaved, 0);
  EXPECT_NEAR(dominant_hz(between(coming, 0.1, 0.9)), 1000 * 343.0 / 313, 2);
  const Signal jumped =
      channel(mix(emitter + R"(}], "timeline": [{"time": 0.5, "move": "car", "by": [0, 0, 2]}])").interleaved, 0);
  EXPECT_GT(fit_tone(between(jumped, 0.4, 0.7), 1000).sinad_db, 30);
}

TEST_F(Cli, TheBlockSizeChangesNoByte) {
  const Samples usual = mix(busy_scene);
  EXPECT_GT(peak(usual.interleaved), 0.05);
  for (const char* block : {"1", "127", "800", "100000"})
    EXPECT_TRUE(mix(busy_scene, {"--block", block}).interleaved == usual.interleaved) << block;
  EXPECT_FALSE(mix(busy_scene, {"--seed", "2"}).interleaved == usual.interleaved);
  EXPECT_TRUE(mix(busy_scene + R"(, "seed": 2)", {"--seed", "1"}).interleaved == usual.interleaved);
}

TEST_F(Cli, InstructionSetsAgree) {
  for (const char* mode : {"stereo", "hrtf"}) {
    const Samples best = mix(busy_scene, {"--mode", mode});
    for (const std::string cap : {"avx2", "sse4", "scalar"}) {
      const Samples capped = mix(busy_scene, {"--mode", mode, "--report", "report.json"}, "KNELL_SIMD=" + cap);
      EXPECT_LT(largest_difference(capped.interleaved, best.interleaved), 1e-4) << mode << " " << cap;
    }
    EXPECT_EQ(read_json("report.json")["simd"].text(), "scalar");
  }
  expect_refusal({"render", "a.scene.json", "-o", "b.wav"}, 1, "mmx", "KNELL_SIMD=mmx");
}

TEST_F(Cli, EachModeHasItsChannels) {
  const std::string keys = R"("duration": 0.2, "emitters": [{"sound": {"zzfx": {}}, "position": [1, 0, -1]}])";
  for (const auto& [mode, channels] :
       {std::pair{"mono", 1}, {"binaural", 2}, {"hrtf", 2}, {"steam", 2}, {"5.1", 6}, {"7.1", 8}}) {
    const Samples mixed = mix(keys, {"--mode", mode});
    EXPECT_EQ(mixed.channels, channels) << mode;
    EXPECT_EQ(mixed.frames(), 9600) << mode;
    EXPECT_GT(peak(mixed.interleaved), 0.01) << mode;
  }
}

TEST_F(Cli, FittedEarsSoundAsTheirSofaFileDoes) {
  const std::string keys = R"("duration": 0.2, "emitters": [{"sound": {"zzfx": {}}, "position": [1, 0, -1]}])";
  folder.write("a.sofa", file_contents(KNELL_SMALL_SOFA_FILE));
  ok({"ears", "a.sofa", "-o", "a.ears"});
  const Samples fitted = mix(keys + R"(, "output": {"hrtf": "a.ears"})");
  EXPECT_TRUE(fitted.interleaved == mix(keys + R"(, "output": {"hrtf": "a.sofa"})").interleaved);
  EXPECT_FALSE(fitted.interleaved == mix(keys, {"--mode", "hrtf"}).interleaved);
  expect_refusal({"ears", "a.sofa", "-o", "a.sofa"}, 2, "that is the input");
}

TEST_F(Cli, BadEarsAreOneWarningAndTheBuiltInOnesCarryOn) {
  const std::string keys = R"("duration": 0.2, "emitters": [{"sound": {"zzfx": {}}, "position": [1, 0, -1]}])";
  const Samples built_in = mix(keys, {"--mode", "hrtf"});
  EXPECT_TRUE(mix(keys + R"(, "output": {"hrtf": "gone.sofa"})").interleaved == built_in.interleaved);
  const Ran ran = run({"render", "a.scene.json", "-o", "b.wav"});
  EXPECT_EQ(std::ranges::count(ran.err, '\n'), 1) << ran.err;
}

TEST_F(Cli, TheReportAndCaptionsTellWhatSounded) {
  const Samples samples = mix(R"("duration": 2, "listener": {"position": [0, 1.7, 0]},
         "geometry": [{"box": {"min": [-9, -1, -9], "max": [9, 0, 9]}, "material": "stone"}],
         "emitters": [{"sound": {"zzfx": {}}, "start": 0.125, "position": [-3, 1.7, 0], "caption": "A <b> & c"},
                      {"sound": {"zzfx": {}}, "start": 2}],
         "bodies": [{"box": [0.5, 0.5, 0.5], "material": "wood", "position": [0, 2.25, -3]}])",
                              {"--report", "report.json", "--captions", "a.vtt"});
  const Printed report = read_json("report.json"), events = report["events"];
  EXPECT_EQ(report["frames"].number(), 96000);
  EXPECT_NEAR(report["loudness"]["true_peak_db"].number(), db(peak(samples.interleaved)), 0.5);
  EXPECT_LT(report["loudness"]["lufs"].number(), report["loudness"]["true_peak_db"].number());
  EXPECT_EQ(report["voices"]["started"].number(), static_cast<double>(events.size()));
  EXPECT_GT(report["rays"]["peak_per_update"].number(), 0);
  EXPECT_GT(report["rays"]["total"].number(), report["rays"]["peak_per_update"].number());
  EXPECT_EQ(events[0]["time"].number(), 0.125);
  EXPECT_EQ(events[0]["kind"].text(), "sound");
  EXPECT_TRUE(events[0]["material"].is_null());
  for (const std::size_t index : {1, 2}) {
    EXPECT_EQ(events[index]["kind"].text(), "impact");
    EXPECT_NEAR(events[index]["time"].number(), std::sqrt(2 * 2 / 9.81), 0.04);
    EXPECT_FALSE(events[index]["muffled"].flag());
  }
  EXPECT_EQ((std::set{events[1]["caption"].text(), events[2]["caption"].text()}),
            (std::set<std::string>{"Stone impact", "Wood impact"}));
  const std::string captions = file_contents(folder / "a.vtt");
  EXPECT_TRUE(captions.starts_with("WEBVTT\n"));
  for (const char* expected : {"A &lt;b&gt; &amp; c", "left", "Wood impact", "\n00:00:00.125 --> "})
    EXPECT_NE(captions.find(expected), std::string::npos) << captions;
}

TEST_F(Cli, TheReportsRaysKeepToTheBudgetOnceTheLevelIsLearnt) {
  const auto rays_after_learning = [&](int budget) {
    mix(R"("duration": 1, "listener": {"position": [0, 1.7, 0]},
           "geometry": [{"box": {"min": [-9, -1, -9], "max": [9, 0, 9]}, "material": "stone"},
                        {"box": {"min": [2, 0, -2], "max": [2.3, 3, 2]}, "material": "stone"}],
           "emitters": [{"sound": {"zzfx": {}}, "position": [5, 1, 0], "loop": true}],
           "timeline": [{"time": 0, "move": "listener", "by": [0, 0, 4], "over": 1}],
           "acoustics": {"ray_budget": )" +
            std::to_string(budget) + "}",
        {"--report", "report.json"});
    const Printed rays = read_json("report.json")["rays"];
    EXPECT_GT(rays["peak_per_update"].number(), budget) << "settling counts too";
    return rays["total"].number() - rays["peak_per_update"].number();
  };
  const int later_updates = 59;
  EXPECT_LE(rays_after_learning(64), 64 * later_updates);
  EXPECT_GT(rays_after_learning(1024), 64 * later_updates) << "the scene is too easy to meet the cap";
}

TEST_F(Cli, ASoundThatStartsWithAJumpIsHeardFromAfterIt) {
  write_audio("steady.wav", sine(100, 0.1));
  const auto mix_with = [&](const std::string& time, const std::string& jump) {
    return mix(R"("duration": 0.7, "acoustics": {"reverb": false, "echoes": false, "paths": false},
                  "geometry": [{"name": "wall", "box": {"min": [2, -9, -9], "max": [2.3, 9, 9]}, "material": "stone"}],
                  "emitters": [{"sound": "steady.wav", "position": [1, 0, 0], "start": )" +
                   time + R"(}], "timeline": [{"time": )" + time + ", " + jump + "}]",
               {"--report", "report.json"});
  };
  for (const char* jump : {R"("move": "listener", "to": [3, 0, 0])", R"("move": "wall", "to": [0.5, 0, 0])"}) {
    const float muffled = std::ranges::max(mix_with("0", jump).interleaved);
    for (const char* time : {"0.5", "0.502", "0.51"}) {
      EXPECT_NEAR(std::ranges::max(mix_with(time, jump).interleaved) / muffled, 1, 0.05) << time << jump;
      EXPECT_TRUE(read_json("report.json")["events"][0]["muffled"].flag()) << time << jump;
    }
  }
}

TEST_F(Cli, PlayKeepsTimeAndCanBeRecorded) {
  write_audio("tone.wav", sine(440, 0.3));
  ok({"play", "tone.wav"}, "KNELL_RECORD=heard.wav");
  const Signal heard = channel(read_audio("heard.wav").interleaved, 0);
  const double start = onset(heard, 0.001);
  EXPECT_NEAR(fit_tone(between(heard, start, start + 0.29), 440).amplitude, 0.5, 0.01);
  EXPECT_EQ(run({"play", "tone.wav"}, "KNELL_RECORD=/dev/full").status, 1);

  write_scene(R"("emitters": [{"sound": "tone.wav", "loop": true}])");
  EXPECT_EQ(run({"play", "a.scene.json"}, "timeout 0.5").status, 124);
}

}  // namespace
}  // namespace knell::test
