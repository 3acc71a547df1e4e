#include <csignal>

#include "program.hpp"

namespace knell::test {
namespace {

TEST_F(Cli, WrongUsageIsStatusTwo) {
  write_scene(R"("duration": 0.1)");
  const auto render_with = [](const std::string& option, const std::string& value) {
    return Words{"render", "a.scene.json", "-o", "a.wav", option, value};
  };
  expect_refusal({}, 2, "a command is needed");
  expect_refusal({"rendre"}, 2, R"(did you mean "render"?)");
  expect_refusal({"render", "a.scene.json"}, 2, "--output is required");
  expect_refusal(render_with("--flaot", "--float"), 2, "--flaot");
  expect_refusal(render_with("--mode", "quad"), 2, "binaural");
  expect_refusal(render_with("--block", "0"), 2, "--block");
  expect_refusal(render_with("--seed", "-1"), 2, "--seed");
  expect_refusal(render_with("--report", "./a.wav"), 2, "two outputs");
  expect_refusal({"render", "a.scene.json", "-o", "a.scene.json"}, 2, "that is the input");
  expect_refusal({"render", "a.scene.json", "-o", "a.ogg"}, 2, "WAV");
  expect_refusal({"render", "a.scene.json", "a.scene.json", "-o", "out"}, 2, "one at a time");
  expect_refusal({"probe", "a.scene.json", "--time", "nan"}, 2, "--time");
  expect_refusal({"new", "lazer"}, 2, R"(did you mean "laser"?)");
  expect_refusal({"new", "laser", "-o", "a.wav"}, 2, ".sound.json");
  expect_refusal({"info", "a.wav", "b.wav"}, 2, "b.wav");
}

TEST_F(Cli, HelpAndVersionSucceed) {
  EXPECT_NE(ok({"--help"}).find("probe"), std::string::npos);
  EXPECT_NE(ok({"render", "--help"}).find("--captions"), std::string::npos);
  EXPECT_TRUE(ok({"--version"}).starts_with("knell "));
}

TEST_F(Cli, BadInputIsStatusOneAndSparesTheOldFile) {
  folder.write("a.wav", "precious");
  folder.write("noise.ogg", "not audio at all");
  const Words render{"render", "a.scene.json", "-o", "a.wav", "--report", "report.json"};
  expect_refusal(render, 1, "a.scene.json");
  write_scene("\n\"emiters\": []");
  expect_refusal(render, 1, R"(a.scene.json:2:1: emiters: unknown key "emiters"; did you mean "emitters"?)");
  write_scene(R"("duration": 1e999)");
  expect_refusal(render, 1, "a.scene.json:1:");
  write_scene(R"("emitters": [{"sound": "gone.wav"}])");
  expect_refusal(render, 1, "a.scene.json: emitters[0].sound: gone.wav");
  write_scene(R"("emitters": [{"sound": "noise.ogg"}])");
  expect_refusal(render, 1, "noise.ogg");
  write_scene(R"("emitters": [{"sound": {"zzfx": {}}, "loop": true}])");
  expect_refusal(render, 1, "emitters[0]: this loop never stops");
  expect_refusal({"render", "noise.ogg", "-o", "a.wav"}, 1, "noise.ogg");
  expect_refusal({"render", "zzfx(1,0,440,0,99)", "-o", "a.wav"}, 1, "10");
  expect_refusal({"info", "two\nlines.wav"}, 1, "lines.wav");
  expect_refusal({"zzfx", "noise.ogg"}, 1, "not a ZzFX sound");
  expect_refusal({"probe", "noise.ogg"}, 1, "a scene is needed");
  expect_refusal({"steps", "noise.ogg"}, 1, "noise.ogg");
}

TEST_F(Cli, FailedWritingLeavesNothingBehind) {
  folder.write("a.wav", "precious");
  write_scene(R"("duration": 5)");
  expect_refusal({"render", "a.scene.json", "-o", "gone/a.wav"}, 1, "gone/a.wav: cannot write");
  expect_refusal({"render", "a.scene.json", "-o", "a.wav", "--captions", "gone/a.vtt"}, 1, "gone/a.vtt");
  expect_refusal({"render", "a.scene.json", "-o", "a.wav", "--report", "r.json"}, 1, "a.wav", "ulimit -f 64;");
  expect_refusal({"probe", "a.scene.json", "--map", "gone/a.svg"}, 1, "gone/a.svg");
}

TEST_F(Cli, AStreamThatBreaksOffFailsTheRender) {
  write_scene(R"("emitters": [{"sound": "long.wav"}])");
  // The output is a pipe, so the render cannot run ahead of the reader that empties its input.
  const std::string cut_part_way =
      "mkfifo pipe; { timeout 60 sh -c '{ head -c 1000; : > long.wav; cat; } < pipe' > /dev/null & };";
  for (const char* input : {"a.scene.json", "long.wav"}) {
    write_audio("long.wav", Signal(std::size_t{8000} * 60, 0.1F), 8000);
    const Ran ran = run({"render", input, "-o", "pipe"}, cut_part_way);
    EXPECT_EQ(ran.status, 1) << input;
    EXPECT_TRUE(ran.err.starts_with("knell: long.wav: ") && ran.err.ends_with("can no longer be read\n")) << ran.err;
    std::filesystem::remove(folder / "pipe");
  }
}

TEST_F(Cli, AnInterruptedRenderLeavesNothingBehind) {
  folder.write("a.wav", "precious");
  write_scene(R"("duration": 80000, "output": {"rate": 8000, "mode": "mono"})");
  for (const int signal : {SIGTERM, SIGKILL}) {
    const Ran ran = run({"render", "a.scene.json", "-o", "a.wav", "--block", "1"},
                        "timeout --foreground --preserve-status -s " + std::to_string(signal) + " 0.5");
    EXPECT_EQ(ran.status, 128 + signal);
    EXPECT_EQ(files(), (std::set<std::string>{"a.scene.json", "a.wav"}));
    EXPECT_EQ(file_contents(folder / "a.wav"), "precious");
  }
}

TEST_F(Cli, NoCommandReplacesAFileThatItsInputReads) {
  write_audio("theme.wav", sine(440, 0.1));
  std::filesystem::create_symlink("theme.wav", folder / "link.wav");
  folder.write("theme.sound.json", R"({"format": 1, "file": "theme.wav"})");
  folder.write("coin.sound.json", R"({"format": 1, "zzfx": {}})");
  folder.write("wrap.sound.json", R"({"format": 1, "file": "coin.sound.json"})");
  folder.write("any.sound.json", R"({"format": 1, "variations": ["coin.sound.json", "theme.sound.json"]})");
  folder.write("floor.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
  write_scene(R"("geometry": [{"mesh": "floor.obj"}], "emitters": [{"sound": "any.sound.json"}])");
  for (const char* input : {"theme.sound.json", "any.sound.json", "a.scene.json"})
    for (const char* output : {"theme.wav", "./link.wav"})
      expect_refusal({"render", input, "-o", output}, 1, "made from");
  expect_refusal({"render", "theme.sound.json", "-o", "."}, 1, "made from");
  expect_refusal({"render", "a.scene.json", "-o", "a.wav", "--report", "coin.sound.json"}, 1, "made from");
  expect_refusal({"probe", "a.scene.json", "--map", "floor.obj"}, 1, "made from");
  expect_refusal({"zzfx", "wrap.sound.json", "-o", "coin.sound.json"}, 1, "made from");
  std::filesystem::create_hard_link(folder / "theme.wav", folder / "twin.wav");
  for (const char* variable : {"KNELL_RECORD=theme.wav", "KNELL_RECORD=twin.wav"})
    expect_refusal({"play", "theme.sound.json"}, 1, "made from", variable);
  folder.write("game.mix.json", R"({"format": 1})");
  expect_refusal({"render", "coin.sound.json", "-o", "game.mix.json"}, 1, "made from");
}

TEST_F(Cli, ABatchReplacesOnlyItsOwnUneditedExportsAndNamesTheRest) {
  for (const char* name : {"again", "edited", "master", "source"})
    folder.write(std::string{"in/"} + name + ".sound.json", R"({"format": 1, "zzfx": {}})");
  ok({"render", "in", "-o", "out"});
  const std::string first = file_contents(folder / "out/again.wav");
  std::string edited = first;
  edited[1000] ^= 1;
  folder.write("out/edited.wav", edited);
  write_audio("out/master.wav", sine(440, 0.1));
  const std::string master = file_contents(folder / "out/master.wav");
  for (const char* name : {"again", "edited", "master", "source"})
    folder.write(std::string{"in/"} + name + ".sound.json", R"({"format": 1, "zzfx": {"frequency": 900}})");
  folder.write("in/user.sound.json", R"({"format": 1, "file": "../out/source.wav"})");

  const Ran ran = run({"render", "in", "-o", "out"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_NE(file_contents(folder / "out/again.wav"), first);
  for (const auto& [name, bytes] :
       {std::pair{"out/edited.wav", edited}, {"out/master.wav", master}, {"out/source.wav", first}}) {
    EXPECT_TRUE(file_contents(folder / name) == bytes) << name;
    EXPECT_NE(ran.err.find(name), std::string::npos) << ran.err;
  }
}

}  // namespace
}  // namespace knell::test
