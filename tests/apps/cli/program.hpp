#pragma once

#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "knell/internal/json.hpp"
#include "knell/samples.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"

namespace knell::test {

using Words = std::vector<std::string>;

struct Ran {
  int status = 0;  ///< 128 and the signal's number, if one ended it.
  std::string out, err;
};

/// A place in what the program printed. Asking for something that is not there throws, which fails the test.
struct Printed {
  Json json;

  static Printed parse(const std::string& text) { return {*parse_json(text, "output")}; }
  Printed operator[](std::string_view key) const;
  Printed operator[](std::size_t index) const { return {std::get<Json::Array>(json.value).at(index)}; }
  std::size_t size() const { return std::get<Json::Array>(json.value).size(); }
  double number() const { return std::get<double>(json.value); }
  std::string text() const { return std::get<std::string>(json.value); }
  bool flag() const { return std::get<bool>(json.value); }
  bool is_null() const { return json.value.index() == 0; }
};

/// Runs the real program in a folder of its own, with no sound card.
class Program {
 public:
  /// `before` is shell text that goes ahead of the command, such as a variable or `timeout 1`.
  Ran run(const Words& arguments, const std::string& before = {}) const;
  /// Expects success, and returns standard output.
  std::string ok(const Words& arguments, const std::string& before = {}) const;
  /// Expects this status, one line that holds `cause`, nothing on standard output, and no file changed or left.
  void expect_refusal(const Words& arguments, int status, const std::string& cause,
                      const std::string& before = {}) const;

  /// Writes a.scene.json from all its keys but `format`.
  void write_scene(const std::string& keys) const;
  void write_audio(const std::string& name, const Signal& interleaved, int rate = 48000, int channels = 1) const;
  Samples read_audio(const std::string& name) const;
  Printed read_json(const std::string& name) const { return Printed::parse(file_contents(folder / name)); }
  /// Renders the scene as floats.
  Samples mix(const std::string& keys, const Words& options = {}, const std::string& before = {}) const;
  std::set<std::string> files() const;

  TempFolder folder;
};

class Cli : public testing::Test, public Program {};

}  // namespace knell::test
