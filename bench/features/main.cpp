// Times each feature through C++, C and the command line, at three sizes, and prints a Markdown table.
//   bench_features [WORDS [SEED]]    WORDS picks the rows that hold them.
#include <sys/mman.h>

#include <random>

#include "features/job.hpp"
#include "support/table.hpp"

namespace knell::bench {
namespace {

/// The quickest of five, or of as few as two once they have taken a third of a second.
Cost best_cost(const Way& way, const Input& input) {
  static auto* const answer =
      static_cast<Cost*>(mmap(nullptr, sizeof(Cost), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  std::vector<Cost> costs;
  for (double spent = 0; costs.size() < 2 || (costs.size() < 5 && spent < 1.0 / 3);) {
    spent += in_own_process([&] { *answer = way(input); }).seconds;
    costs.push_back(*answer);
  }
  return std::ranges::min(costs, {}, &Cost::seconds);
}

void print_job(const Job& job, Input input) {
  std::string sizes, memory;
  std::array<std::string, 4> times;
  const std::array ways{&job.cpp, &job.c, &job.command, &job.peer};
  for (const int size : job.sizes) {
    input.size = size;
    add_to_cell(sizes, std::to_string(size));
    if (job.write_files) in_own_process([&] { job.write_files(input); });
    for (std::size_t column = 0; column < ways.size(); ++column) {
      if (!*ways[column]) continue;
      const Cost cost = best_cost(*ways[column], input);
      add_to_cell(times[column], figure(cost.seconds * 1e3));
      if (column == 0 && cost.megabytes > 0) add_to_cell(memory, figure(cost.megabytes));
    }
  }
  print_row({job.name, sizes, times[0], memory, times[1], times[2], job.peer ? job.peer_name + ": " + times[3] : ""});
}

}  // namespace
}  // namespace knell::bench

int main(int count, char** arguments) {
  using namespace knell::bench;
  const std::string wanted = count > 1 ? arguments[1] : "";
  const Input input{
      .seed = count > 2 ? std::strtoull(arguments[2], nullptr, 10) : 1,
      .folder = std::filesystem::temp_directory_path() / ("knell-bench-" + std::to_string(std::random_device{}()))};
  require(std::filesystem::create_directory(input.folder), "making a folder");
  print_heading({"job", "sizes", "C++, ms", "its memory, MB", "C, ms", "`knell`, ms", "beside, ms"});
  for (const auto jobs : {engine_jobs, mix_jobs, sound_jobs, level_jobs, scene_jobs}) {
    for (const Job& job : jobs()) {
      if (job.name.find(wanted) != std::string::npos) print_job(job, input);
    }
  }
  std::filesystem::remove_all(input.folder);
}
