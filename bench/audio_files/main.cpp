// Decoding beside libsndfile, and what a streamed voice costs to start: bench_audio_files [SECONDS OF AUDIO]
#include <sndfile.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "knell/files.hpp"
#include "support/timing.hpp"

namespace {

constexpr int rate = 48000, block_frames = 2048;

void encode_music(const std::filesystem::path& path, int format, int seconds) {
  SF_INFO info{};
  info.samplerate = rate;
  info.channels = 2;
  info.format = format;
  SNDFILE* const file = sf_open(path.string().c_str(), SFM_WRITE, &info);
  std::minstd_rand random;
  std::uniform_real_distribution noise{-0.02F, 0.02F};
  std::vector<float> second(2 * rate);
  for (int note = 0; note < seconds; ++note) {
    const float step = 0.01F * static_cast<float>(2 + note % 7);
    for (std::size_t i = 0; i < second.size(); ++i)
      second[i] = 0.4F * std::sin(step * static_cast<float>(i)) + noise(random);
    sf_writef_float(file, second.data(), rate);
  }
  sf_close(file);
}

void read_with_libsndfile(const std::filesystem::path& path, std::vector<float>& block) {
  SF_INFO info{};
  SNDFILE* const file = sf_open(path.string().c_str(), SFM_READ, &info);
  while (sf_readf_float(file, block.data(), block_frames) > 0) {
  }
  sf_close(file);
}

void measure(const char* name, const std::filesystem::path& path, int seconds) {
  using knell::bench::cpu_seconds, knell::bench::median;
  std::vector<float> block(2 * block_frames);
  std::vector<double> load, start, ours, theirs;
  for (int round = 0; round < 5; ++round) {
    knell::Sound sound;
    load.push_back(cpu_seconds([&] { sound = knell::load_audio(path, knell::Storage::stream); }));
    start.push_back(cpu_seconds([&] {
      const auto decoder = *sound.open();
      if (!decoder->seek(std::int64_t{rate} * seconds * (round + 1) / 6) || !decoder->read(block)) std::abort();
    }));
    ours.push_back(cpu_seconds([&] {
      for (const auto decoder = *sound.open(); *decoder->read(block) > 0;) {
      }
    }));
    theirs.push_back(cpu_seconds([&] { read_with_libsndfile(path, block); }));
  }
  std::printf("%-8s %9.2f %18.2f %14.0f %15.2f\n", name, 1e3 * median(load), 1e3 * median(start),
              seconds / median(ours), median(theirs) / median(ours));
}

}  // namespace

int main(int count, char** arguments) {
  const int seconds = count > 1 ? std::max(1, std::atoi(arguments[1])) : 60;
  const auto path = std::filesystem::temp_directory_path() / ("knell-bench-" + std::to_string(std::random_device{}()));
  std::printf("%d s of 48 kHz stereo\nformat   load (ms)   open + seek (ms)   x real time    x libsndfile\n", seconds);
  for (const auto& [name, format] : {std::pair{"WAV", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
                                     {"FLAC", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
                                     {"Vorbis", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
                                     {"Opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
                                     {"MP3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}}) {
    encode_music(path, format, seconds);
    measure(name, path, seconds);
  }
  std::filesystem::remove(path);
}
