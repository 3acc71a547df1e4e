#include "knell/material.hpp"
#include "knell/zzfx.hpp"
#include "program.hpp"

namespace knell::test {
namespace {

const std::string coin_line = "zzfx(...[,,925,.04,.3,.6,1,.3,,6.27,-184,.09,.17])";

TEST_F(Cli, ASoundIsWrittenAsItIs) {
  const Signal three_channels = white_noise(1, 30000);
  write_audio("in.wav", three_channels, 11025, 3);
  folder.write("a.sound.json", R"({"format": 1, "file": "in.wav", "volume_db": -9, "pitch": 2, "stream": true})");
  ok({"render", "a.sound.json", "-o", "out.wav", "--float"});
  const Samples written = read_audio("out.wav");
  EXPECT_EQ(written.rate, 11025);
  EXPECT_EQ(written.channels, 3);
  EXPECT_TRUE(written.interleaved == three_channels);

  ok({"render", coin_line, "-o", "coin.wav"});
  const Samples coin = *synthesize_zzfx(read_zzfx_line(coin_line)->params);
  ASSERT_EQ(read_audio("coin.wav").frames(), coin.frames());
  EXPECT_LE(largest_difference(read_audio("coin.wav").interleaved, coin.interleaved), 1.0 / 32768);
}

TEST_F(Cli, SeveralSoundsGoToAFolder) {
  folder.write("sounds/coin.sound.json", R"({"format": 1, "zzfx": {}})");
  folder.write("sounds/ui/tap.mres", R"({"format": 2, "type": "ZzfxStream", "props": {"Frequency": 925}})");
  folder.write("sounds/notes.txt", "not a sound");
  write_audio("sounds/coin.wav", sine(440, 0.1));
  ok({"render", "sounds", "[1,0,440]", "zzfx(1,0,220) // ../Low", "-o", "sounds/out"});
  for (const char* name : {"coin.wav", "coin-2.wav", "ui/tap.wav", "sound.wav", "___Low.wav"})
    EXPECT_TRUE(files().contains(std::string{"sounds/out/"} + name)) << name;
  EXPECT_EQ(files().size(), 9U);
  expect_refusal({"render", "sounds/coin.sound.json", "sounds/coin.wav", "-o", "sounds"}, 1, "one of the sounds");

  folder.write("sounds/broken.sound.json", "{");
  const Ran ran = run({"render", "sounds", "-o", "sounds/out"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_NE(ran.err.find("broken.sound.json"), std::string::npos);
  EXPECT_EQ(files().size(), 10U);
}

TEST_F(Cli, InfoGivesFormatAndLoop) {
  write_audio("a.wav", Signal(2000), 8000, 2);
  const Printed plain = Printed::parse(ok({"info", "a.wav", "--json"}));
  EXPECT_EQ(plain["channels"].number(), 2);
  EXPECT_EQ(plain["rate"].number(), 8000);
  EXPECT_EQ(plain["frames"].number(), 1000);
  EXPECT_TRUE(plain["loop_start"].is_null() && plain["loop_end"].is_null());

  folder.write("looped.json", R"({"format": 1, "file": "a.wav", "loop": true, "loop_start": 0.05})");
  const Printed looped = Printed::parse(ok({"info", "looped.json", "--json"}));
  EXPECT_EQ(looped["loop_start"].number(), 400);
  EXPECT_EQ(looped["loop_end"].number(), 1000);
  EXPECT_NE(ok({"info", "looped.json"}).find("400 to 1000"), std::string::npos);
}

TEST_F(Cli, ALineSurvivesBeingSaved) {
  EXPECT_EQ(ok({"zzfx", "zzfx(1, 0.05, 925, 0.04, 0.3, 0.6, 1, 0.3, 0, 6.27, -184, 0.09, 0.17); // Coin", "-o",
                "c.sound.json"}),
            coin_line + "\n");
  EXPECT_EQ(read_json("c.sound.json")["name"].text(), "Coin");
  EXPECT_EQ(ok({"zzfx", "c.sound.json"}), coin_line + "\n");
  folder.write("d.sound.json", R"({"format": 1, "zzfx": {}, "pitch_randomness": 0.1})");
  EXPECT_EQ(ok({"zzfx", "d.sound.json"}), "zzfx(...[,.1])\n");
}

TEST_F(Cli, ALineIsFoundThroughFilesThatWrapIt) {
  folder.write("inner.sound.json",
               R"({"format": 1, "zzfx": {"frequency": 440, "randomness": 0.2}, "caption": "Beep"})");
  folder.write("middle.sound.json", R"({"format": 1, "file": "inner.sound.json", "volume_db": -6})");
  folder.write("outer.sound.json", R"({"format": 1, "file": "middle.sound.json", "pitch_randomness": 0})");
  EXPECT_EQ(ok({"zzfx", "middle.sound.json"}), "zzfx(...[,.2,440])\n");
  EXPECT_EQ(ok({"zzfx", "outer.sound.json", "-o", "flat.sound.json"}), "zzfx(...[,0,440])\n");
  EXPECT_EQ(read_json("flat.sound.json")["volume_db"].number(), -6);
  EXPECT_EQ(read_json("flat.sound.json")["caption"].text(), "Beep");
  folder.write("inner.sound.json", R"({"format": 1, "file": "outer.sound.json"})");
  expect_refusal({"zzfx", "outer.sound.json"}, 1, "leads back to itself");
  write_audio("a.wav", {0.5F});
  expect_refusal({"zzfx", "a.wav"}, 1, "not a ZzFX sound");
}

TEST_F(Cli, NewSoundsFollowTheirSeed) {
  const std::string line = ok({"new", "Laser", "--seed", "010", "-o", "laser.sound.json"});
  EXPECT_EQ(line, write_zzfx_line(zzfx_preset(ZzfxPreset::laser, 10)) + "\n");
  EXPECT_EQ(ok({"zzfx", "laser.sound.json"}), line);
  EXPECT_NE(ok({"new", "random"}), ok({"new", "random"}));
}

TEST_F(Cli, MaterialsWritesEachOneAndTheCirclingKnocks) {
  ok({"materials", "out", "--float"});
  EXPECT_EQ(files().size(), MaterialTable::built_in_count + 2);
  const Signal wood = read_audio("out/wood.wav").interleaved;
  EXPECT_GT(rms_db(between(wood, 0.6, 1.2)), rms_db(between(wood, 0, 0.6)) + 3);
  EXPECT_GT(rms_db(between(wood, 1.2, 1.8)), rms_db(between(wood, 0.6, 1.2)) + 3);

  const Signal open = read_audio("out/knock_circling.wav").interleaved;
  const auto rightness = [&](double time) {
    return rms_db(between(channel(open, 1), time, time + 0.2)) - rms_db(between(channel(open, 0), time, time + 0.2));
  };
  EXPECT_GT(rightness(1), 10);
  EXPECT_LT(rightness(3), -10);
  EXPECT_LT(rms_db(read_audio("out/knock_circling_behind_wood.wav").interleaved), rms_db(open) - 3);
}

TEST_F(Cli, StepsFindsAWalksSteps) {
  KNELL_SKIP_WITHOUT_CORPUS();
  const Printed steps = Printed::parse(ok({"steps", corpus_path("corpus/anim/cmu_02_01_walk.bvh"), "--json"}))["steps"];
  ASSERT_EQ(steps.size(), 5U);
  EXPECT_NE(steps[0]["foot"].text(), steps[1]["foot"].text());
  EXPECT_NEAR(steps[2]["time"].number() - steps[1]["time"].number(), 0.55, 0.1);
  EXPECT_GT(steps[0]["strength"].number(), 0);
  expect_refusal({"steps", corpus_path("corpus/anim/mannequiny.glb"), "--clip", "moonwalk"}, 1, "moonwalk");
}

TEST_F(Cli, DevicesListsWhatTheSystemOffers) {
  const std::string no_server = "KNELL_AUDIO= PULSE_SERVER=unix:none ALSA_CONFIG_PATH=";
  const std::string one_card = no_server + folder.write("alsa.conf", "pcm.!default { type null }").string();
  const Printed found = Printed::parse(ok({"devices", "--json"}, one_card))["devices"];
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(ok({"devices"}, one_card), found[0].text() + "\n");
  EXPECT_EQ(ok({"devices"}, no_server + "/dev/null"), "");
}

}  // namespace
}  // namespace knell::test
