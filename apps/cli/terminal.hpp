#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "knell/log.hpp"
#include "knell/result.hpp"

namespace knell::cli {

/// To standard output, as it is.
void print(std::string_view text);
void print_line(std::string_view text);
/// Whether all that was printed arrived.
Status finish_printing();
/// One line on standard error.
void remark(std::string_view text);
/// The same, under the program's name.
void say(std::string_view message);
/// A `LogCallback`.
void say_logged(LogLevel level, std::string_view message);

/// Makes a file-size limit an error to report, where it would end the program on the spot.
void report_failed_writes();
/// From now on Ctrl-C and its like only raise a flag, so that unfinished files can be removed.
void catch_interruptions();
/// Fails once that flag is up.
Status carry_on();
/// Ends the program as the signal would have.
void end_if_interrupted();

/// A line that shows how far long work has come, on a terminal only.
class Progress {
 public:
  explicit Progress(std::string_view what);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// With no total, `done` is shown as seconds.
  void show(double done, std::optional<double> total);

 private:
  std::string what_;
  bool on_terminal_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace knell::cli
