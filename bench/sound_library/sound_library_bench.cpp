// Times loading and watching folders of 1,000 and 10,000 sound files.
#include <chrono>
#include <cstdio>
#include <fstream>
#include <optional>
#include <random>
#include <thread>

#include "knell/sound_file.hpp"
#include "knell/sound_library.hpp"
#include "support/timing.hpp"

namespace {

void time_library(const std::filesystem::path& folder, int count) {
  const auto write = [&](int index, std::uint64_t seed) {
    const std::filesystem::path group = folder / std::to_string(index / 100);
    std::filesystem::create_directories(group);
    std::ofstream{group / (std::to_string(index) + ".sound.json")}
        << knell::write_sound_desc({knell::zzfx_preset(knell::ZzfxPreset::blip, seed)});
  };
  for (int index = 0; index < count; ++index) write(index, index);
  std::this_thread::sleep_for(std::chrono::seconds{3});  // A file that was just written costs more to watch.

  std::optional<knell::SoundLibrary> library;
  const double load = knell::bench::cpu_seconds([&] { library.emplace(folder); });
  const double polls = knell::bench::cpu_seconds([&] {
    for (int frame = 0; frame < 1000; ++frame) library->poll();
  });
  write(0, count);
  const double reload = knell::bench::cpu_seconds([&] { library->reload(); });
  std::printf("%5zu sounds: load %.0f ms, poll %.0f us, reload after one edit %.1f ms\n", library->names().size(),
              load * 1e3, polls * 1e3, reload * 1e3);
}

}  // namespace

int main() {
  const auto folder =
      std::filesystem::temp_directory_path() / ("knell-library-" + std::to_string(std::random_device{}()));
  if (!std::filesystem::create_directory(folder)) return 1;
  for (const int count : {1000, 10000}) time_library(folder / std::to_string(count), count);
  std::filesystem::remove_all(folder);
}
