#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "knell/output.hpp"
#include "knell/result.hpp"
#include "knell/space.hpp"

namespace knell::cli {

/// The command line, read. Each command takes what applies to it. Text is UTF-8, and empty if it was not given.
struct Arguments {
  std::string input;
  std::vector<std::string> more_inputs;
  std::string output, report, captions, map;
  std::string clip, left_foot, right_foot;
  std::string device;
  std::optional<OutputMode> mode;
  std::optional<Space::Up> up;
  std::optional<std::uint64_t> seed;
  std::optional<double> time;
  std::size_t block = 1024;
  bool json = false;
  bool float_samples = false;
  bool is_batch = false;  ///< A later batch may replace the output.
};

/// How a command ended.
struct Outcome {
  enum Code : std::uint8_t { done = 0, failed = 1, wrong_usage = 2 };

  Outcome() = default;
  Outcome(const Error& error) : code(failed), message(error.message) {}
  Outcome(const Status& status) : code(status ? done : failed), message(status.error().message) {}
  Outcome(Code given_code, std::string given_message) : code(given_code), message(std::move(given_message)) {}

  Code code = done;
  std::string message;  ///< Empty if all has been said.
};

Outcome play(const Arguments& arguments);
Outcome render(const Arguments& arguments);
Outcome info(const Arguments& arguments);
Outcome zzfx(const Arguments& arguments);
Outcome new_sound(const Arguments& arguments);
Outcome probe(const Arguments& arguments);
Outcome steps(const Arguments& arguments);
Outcome ears(const Arguments& arguments);
Outcome materials(const Arguments& arguments);
Outcome devices(const Arguments& arguments);

}  // namespace knell::cli
