#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "support/timing.hpp"

namespace knell::bench {

struct Cost {
  double seconds = 0;    ///< Of the processor, over all threads.
  double megabytes = 0;  ///< By which the peak of resident memory grew.
};

/// A figure for work that failed would mean nothing.
inline void require(bool worked, const std::string& cause) {
  if (worked) return;
  std::fprintf(stderr, "failed: %s\n", cause.c_str());
  std::_Exit(1);
}

inline Cost cost_in(const rusage& usage) {
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) * 1024e-6};
}

template <class Work>
Cost cost_of(Work&& work) {
  const auto so_far = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return Cost{clock_seconds(CLOCK_PROCESS_CPUTIME_ID), cost_in(usage).megabytes};
  };
  const Cost before = so_far();
  work();
  const Cost after = so_far();
  return {after.seconds - before.seconds, after.megabytes - before.megabytes};
}

/// Runs `work` in a copy of this process, and gives the cost of that whole process.
template <class Work>
Cost in_own_process(Work&& work) {
  const pid_t child = fork();
  if (child == 0) {
    work();
    std::_Exit(0);
  }
  int status = 0;
  rusage usage{};
  require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0, "a measurement's process");
  return cost_in(usage);
}

/// From the program's start to its exit. What it prints is dropped.
inline Cost cost_of_command(std::vector<std::string> words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return in_own_process([&] {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execvp(pointers[0], pointers.data());
    require(false, "running " + words[0]);
  });
}

}  // namespace knell::bench
