#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "knell/device.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"

namespace knell::test {

/// Sets an environment variable while it lives; null unsets it.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value);
  ~ScopedVariable();
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// Another program, which is killed if it outlives this.
class Process {
 public:
  /// Standard output goes to `output`.
  explicit Process(std::vector<std::string> command, const std::filesystem::path& output = "/dev/null");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void send(int signal) const;
  /// Waits for it to end.
  bool succeeds();

 private:
  pid_t id_ = 0;
};

/// An engine whose log is kept, and a game loop for it.
class GameRig : public testing::Test {
 protected:
  /// Updates in real time until `done`, for at most 20 seconds.
  bool run_until(const std::function<bool()>& done);
  /// Until the engine has rendered this much after its next update.
  void run_for(double seconds);
  Voice play_tone(double hz = 1000);
  int lines_with(std::string_view words);

  const TempFolder folder;
  std::mutex log_mutex;
  std::vector<std::string> log;
  Engine engine{{.log = [this](LogLevel, std::string_view line) {
    const std::scoped_lock lock{log_mutex};
    log.emplace_back(line);
  }}};
};

}  // namespace knell::test
