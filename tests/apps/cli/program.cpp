#include "program.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include "knell/files.hpp"

namespace knell::test {
namespace {

std::string for_shell(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string{"'\\''"} : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

Printed Printed::operator[](std::string_view key) const {
  for (const JsonMember& member : std::get<Json::Object>(json.value))
    if (member.key == key) return {member.value};
  throw std::out_of_range{"no key " + std::string{key}};
}

Ran Program::run(const Words& arguments, const std::string& before) const {
  const TempFolder streams;
  std::string command = "cd " + for_shell(folder.path()) +
                        " && unset KNELL_MODE KNELL_HRTF KNELL_RECORD; export KNELL_AUDIO=off; " + before + " " +
                        for_shell(KNELL_PROGRAM);
  for (const std::string& word : arguments) command += " " + for_shell(word);
  command += " >" + for_shell(streams / "out") + " 2>" + for_shell(streams / "err");
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), file_contents(streams / "out"),
          file_contents(streams / "err")};
}

std::string Program::ok(const Words& arguments, const std::string& before) const {
  const Ran ran = run(arguments, before);
  EXPECT_EQ(ran.status, 0) << ran.err;
  return ran.out;
}

void Program::expect_refusal(const Words& arguments, int status, const std::string& cause,
                             const std::string& before) const {
  SCOPED_TRACE(testing::PrintToString(arguments));
  const auto contents = [&] {
    std::map<std::string, std::string> all;
    for (const std::string& name : files()) all[name] = file_contents(folder / name);
    return all;
  };
  const auto earlier = contents();
  const Ran ran = run(arguments, before);
  EXPECT_EQ(ran.status, status);
  EXPECT_EQ(ran.out, "");
  EXPECT_EQ(std::ranges::count(ran.err, '\n'), 1) << ran.err;
  EXPECT_NE(ran.err.find(cause), std::string::npos) << ran.err;
  EXPECT_TRUE(contents() == earlier) << testing::PrintToString(files());
}

void Program::write_scene(const std::string& keys) const {
  folder.write("a.scene.json", R"({"format": 1, )" + keys + "}");
}

void Program::write_audio(const std::string& name, const Signal& interleaved, int rate, int channels) const {
  ASSERT_TRUE(write_wav(folder / name, {channels, rate, interleaved}, WavEncoding::float32));
}

Samples Program::read_audio(const std::string& name) const {
  return *load_audio(folder / name, Storage::memory).samples();
}

Samples Program::mix(const std::string& keys, const Words& options, const std::string& before) const {
  write_scene(keys);
  Words arguments{"render", "a.scene.json", "-o", "mix.wav", "--float"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  ok(arguments, before);
  return read_audio("mix.wav");
}

std::set<std::string> Program::files() const {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder.path()})
    if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(folder.path()));
  return names;
}

}  // namespace knell::test
