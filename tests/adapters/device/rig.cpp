#include "rig.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

namespace knell::test {

static void set_variable(const char* name, const char* value) {
#ifdef _WIN32
  _putenv_s(name, value != nullptr ? value : "");
#else
  value != nullptr ? setenv(name, value, 1) : unsetenv(name);
#endif
}

ScopedVariable::ScopedVariable(const char* name, const char* value) : name_(name) {
  if (const char* before = std::getenv(name)) before_ = before;
  set_variable(name, value);
}

ScopedVariable::~ScopedVariable() { set_variable(name_, before_ ? before_->c_str() : nullptr); }

#ifndef _WIN32
Process::Process(std::vector<std::string> command, const std::filesystem::path& output) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ) != 0) id_ = 0;
  posix_spawn_file_actions_destroy(&actions);
}

Process::~Process() {
  send(SIGKILL);
  succeeds();
}

void Process::send(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

bool Process::succeeds() {
  int status = 1;
  if (id_ != 0) waitpid(std::exchange(id_, 0), &status, 0);
  return status == 0;
}
#endif

bool GameRig::run_until(const std::function<bool()>& done) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  for (auto last = start; last - start < std::chrono::seconds{20};) {
    const auto now = Clock::now();
    engine.update(std::chrono::duration<double>{now - std::exchange(last, now)}.count());
    if (done()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return false;
}

void GameRig::run_for(double seconds) {
  engine.update(0);
  const std::uint64_t end = engine.clock() + static_cast<std::uint64_t>(seconds * engine.rate());
  EXPECT_TRUE(run_until([&] { return engine.clock() >= end; })) << "the engine's clock has stopped";
}

Voice GameRig::play_tone(double hz) {
  return engine.play(Sound::from_samples({1, 48000, sine(hz, 1)}, {.loop = true}));
}

int GameRig::lines_with(std::string_view words) {
  const std::scoped_lock lock{log_mutex};
  return static_cast<int>(std::ranges::count_if(log, [&](auto& line) { return line.find(words) != line.npos; }));
}

}  // namespace knell::test
