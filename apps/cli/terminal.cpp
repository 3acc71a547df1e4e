#include "terminal.hpp"
#include "knell/internal/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#define isatty _isatty
#else
#include <unistd.h>
#endif

namespace knell::cli {
namespace {

std::atomic<int> caught_signal{0};
std::atomic<std::size_t> progress_width{0};

void write_to(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

void clear_progress() {
  if (const std::size_t width = progress_width.exchange(0)) write_to(stderr, "\r" + std::string(width, ' ') + "\r");
}

void catch_unless_ignored(int signal) {
  if (std::signal(signal, [](int caught) { caught_signal = caught; }) == SIG_IGN) std::signal(signal, SIG_IGN);
}

}  // namespace

void print(std::string_view text) { write_to(stdout, text); }
void print_line(std::string_view text) { print(one_line(text) + '\n'); }

Status finish_printing() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return {};
  return Error{"standard output: cannot write: " + std::generic_category().message(errno)};
}

void remark(std::string_view text) {
  clear_progress();
  write_to(stderr, one_line(text) + '\n');
}

void say(std::string_view message) { remark(fmt::format("knell: {}", message)); }

void say_logged(LogLevel level, std::string_view message) {
  say(fmt::format("{}{}", level == LogLevel::info ? "" : "warning: ", message));
}

void report_failed_writes() {
#ifndef _WIN32
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

void catch_interruptions() {
  catch_unless_ignored(SIGINT);
  catch_unless_ignored(SIGTERM);
#ifndef _WIN32
  catch_unless_ignored(SIGHUP);
  catch_unless_ignored(SIGPIPE);
#endif
}

Status carry_on() { return caught_signal == 0 ? Status{} : Error{"interrupted"}; }

void end_if_interrupted() {
  if (const int signal = caught_signal; signal != 0) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

Progress::Progress(std::string_view what)
    : what_(one_line(what)),
      on_terminal_(isatty(2) != 0),
      next_(std::chrono::steady_clock::now() + std::chrono::milliseconds{300}) {}

Progress::~Progress() { clear_progress(); }

void Progress::show(double done, std::optional<double> total) {
  if (!on_terminal_ || std::chrono::steady_clock::now() < next_) return;
  next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds{100};
  const std::string line =
      total > 0.0 ? fmt::format("{} {:3.0f} %", what_, 100 * done / *total) : fmt::format("{} {:.0f} s", what_, done);
  write_to(stderr, "\r" + line);
  progress_width = line.size();
}

}  // namespace knell::cli
