#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "endurance/runs.hpp"

int main(int argc, char** argv) {
  const std::string_view run = argc == 3 ? argv[1] : "";
  if (run == "offline") return knell::bench::run_offline(std::stoi(argv[2])) ? 0 : 1;
  if (run == "live") return knell::bench::run_live(std::stoi(argv[2])) ? 0 : 1;
  std::fputs("usage: bench_endurance offline HOURS | live SECONDS\n", stderr);
  return 2;
}
