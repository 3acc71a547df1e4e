#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "knell/knell.h"
#include "knell/result.hpp"
#include "support/process.hpp"

namespace knell::bench {

struct Input {
  int size = 0;
  std::uint64_t seed = 0;
  std::filesystem::path folder{};  ///< Shared by all jobs.

  /// A file in the folder, for this size.
  std::string file(const std::string& ending) const { return (folder / (std::to_string(size) + ending)).string(); }
};

/// One way to do a job. It has a process to itself, so it pays for a first use as a game would.
using Way = std::function<Cost(const Input&)>;

struct Job {
  std::string name{};  ///< Ends in the unit of `sizes`.
  std::vector<int> sizes{};
  std::function<void(const Input&)> write_files{};
  Way cpp{}, c{}, command{};
  std::string peer_name{};
  Way peer{};
};

std::vector<Job> engine_jobs();
std::vector<Job> mix_jobs();
std::vector<Job> sound_jobs();
std::vector<Job> level_jobs();
std::vector<Job> scene_jobs();

inline void require(knell_result result) { require(result == KNELL_OK, knell_last_error()); }
inline void require(const Status& status) { require(status.operator bool(), status ? "" : status.error().message); }
template <class T>
T require(Result<T> result) {
  if (!result) require(false, result.error().message);
  return *std::move(result);
}

inline knell_engine* new_c_engine() {
  knell_engine* engine = nullptr;
  require(knell_engine_create(nullptr, &engine));
  return engine;
}

}  // namespace knell::bench
