// How long the built-in ears take to start, and each SOFA file given as an argument to load.

#include <cstdio>
#include <span>
#include <vector>

#include "knell/sofa.hpp"
#include "support/timing.hpp"

namespace {

template <class Work>
double median_milliseconds(Work&& work) {
  std::vector<double> times(5);
  for (double& time : times) time = 1000 * knell::bench::cpu_seconds(work);
  return knell::bench::median(times);
}

}  // namespace

int main(int argc, char** argv) {
  for (const int rate : {8000, 44100, 48000, 192000}) {
    const auto start = [&] { static_cast<void>(knell::make_measured_ears()->prepare({rate, 128, 512, 33})); };
    std::printf("%8.1f ms  built-in ears at %d Hz\n", median_milliseconds(start), rate);
  }
  for (const char* path : std::span{argv + 1, argv + argc}) {
    if (const auto table = knell::load_ears(path); !table) {
      std::fprintf(stderr, "%s\n", table.error().message.c_str());
      return 1;
    }
    std::printf("%8.1f ms  %s\n", median_milliseconds([&] { knell::make_measured_ears(*knell::load_ears(path)); }),
                path);
  }
}
