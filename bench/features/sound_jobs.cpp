// Decoding, streaming, synthesis and sound libraries.
#include <sndfile.h>

#include <cmath>
#include <fstream>

#include "features/job.hpp"
#include "knell/files.hpp"
#include "knell/impact.hpp"
#include "knell/random.hpp"
#include "knell/sound_file.hpp"
#include "knell/sound_library.hpp"

namespace knell::bench {
namespace {

constexpr int music_rate = 48000;

struct Codec {
  const char *name, *ending;
  int format;
};
constexpr std::array codecs{
    Codec{"WAV", ".wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16}, Codec{"FLAC", ".flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
    Codec{"Vorbis", ".ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS}, Codec{"Opus", ".opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
    Codec{"MP3", ".mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}};

/// Stereo, a note a second, over faint noise.
void write_music(const Input& input, const Codec& codec) {
  if (std::filesystem::exists(input.file(codec.ending))) return;
  SF_INFO info{};
  info.samplerate = music_rate;
  info.channels = 2;
  info.format = codec.format;
  SNDFILE* const file = sf_open(input.file(codec.ending).c_str(), SFM_WRITE, &info);
  require(file != nullptr, sf_strerror(nullptr));
  Random random{input.seed};
  std::vector<float> second(std::size_t{2} * music_rate);
  for (int note = 0; note < input.size; ++note) {
    const float step = random.uniform(0.02F, 0.08F);
    for (std::size_t i = 0; i < second.size(); ++i)
      second[i] = 0.4F * std::sin(step * static_cast<float>(i)) + random.uniform(-0.02F, 0.02F);
    sf_writef_float(file, second.data(), music_rate);
  }
  sf_close(file);
}

Cost read_in_libsndfile(const std::string& path, int start, double seconds) {
  return cost_of([&] {
    SF_INFO info{};
    SNDFILE* const file = sf_open(path.c_str(), SFM_READ, &info);
    if (start > 0) sf_seek(file, sf_count_t{start} * music_rate, SEEK_SET);
    std::vector<float> samples(2 * static_cast<std::size_t>(seconds * music_rate));
    require(sf_read_float(file, samples.data(), std::ssize(samples)) > 0, "libsndfile");
  });
}

Job decoding_job(const Codec& codec) {
  const auto cpp = [codec](const Input& input) {
    return cost_of([&] { require(load_audio(input.file(codec.ending), Storage::memory).preload()); });
  };
  const auto c = [codec](const Input& input) {
    knell_sound* sound = nullptr;
    return cost_of([&] {
      require(knell_sound_from_file(input.file(codec.ending).c_str(), KNELL_STORAGE_MEMORY, nullptr, &sound));
    });
  };
  const auto command = [codec](const Input& input) {
    return cost_of_command({KNELL_PROGRAM, "render", input.file(codec.ending), "-o", "/dev/null"});
  };
  return {.name = std::string{"decode "} + codec.name + "; seconds",
          .sizes = {1, 12, 120},
          .write_files = [codec](const Input& input) { write_music(input, codec); },
          .cpp = cpp,
          .c = c,
          .command = command,
          .peer_name = "libsndfile",
          .peer = [codec](const Input& input) { return read_in_libsndfile(input.file(codec.ending), 0, input.size); }};
}

Job streaming_job(const Codec& codec) {
  constexpr double first_read = 0.04;  // Seconds.
  const auto cpp = [codec](const Input& input) {
    std::vector<float> block(static_cast<std::size_t>(2 * first_read * music_rate));
    return cost_of([&] {
      const auto decoder = require(load_audio(input.file(codec.ending), Storage::stream).open());
      require(decoder->seek(std::int64_t{input.size / 2} * music_rate));
      require(decoder->read(block));
    });
  };
  return {.name = std::string{"stream "} + codec.name + ", until its middle sounds; seconds",
          .sizes = {12, 120},
          .write_files = [codec](const Input& input) { write_music(input, codec); },
          .cpp = cpp,
          .peer_name = "libsndfile",
          .peer =
              [codec](const Input& input) {
                return read_in_libsndfile(input.file(codec.ending), input.size / 2, first_read);
              }};
}

Cost make_impacts(const Input& input) {
  const MaterialTable materials;
  Random random{input.seed};
  return cost_of([&] {
    for (int index = 0; index < input.size; ++index)
      synthesize_impact(materials.all()[index % materials.size()].timbre,
                        {.strength = random.uniform(), .size = random.uniform(0.3F, 3), .seed = random.next()});
  });
}

void write_library(const Input& input) {
  if (!std::filesystem::create_directory(input.file(" sounds"))) return;
  for (int index = 0; index < input.size; ++index) {
    const std::filesystem::path file = input.file(" sounds/" + std::to_string(index) + ".sound.json");
    const auto preset = static_cast<ZzfxPreset>(index % zzfx_preset_names.size());
    std::ofstream{file} << write_sound_desc({zzfx_preset(preset, input.seed << 32U | static_cast<unsigned>(index))});
    // A file that was just written costs more to watch.
    last_write_time(file, last_write_time(file) - std::chrono::hours{1});
  }
  const std::filesystem::path folder = input.file(" sounds");
  last_write_time(folder, last_write_time(folder) - std::chrono::hours{1});
}

Cost load_library(const Input& input) {
  return cost_of([&] { require(SoundLibrary{input.file(" sounds")}.status()); });
}

Cost load_library_in_c(const Input& input) {
  knell_engine* engine = new_c_engine();
  return cost_of([&] {
    knell_library* library = nullptr;
    require(knell_library_create(engine, input.file(" sounds").c_str(), &library));
    knell_library_destroy(library);
  });
}

Cost render_library(const Input& input) {
  // A fresh folder, since ext4 is slow to make files where others were just deleted.
  const std::string output = input.file(" wavs " + std::to_string(getpid()));
  return cost_of_command({KNELL_PROGRAM, "render", input.file(" sounds"), "-o", output});
}

Cost poll_library(const Input& input) {
  SoundLibrary library{input.file(" sounds")};
  return {cpu_seconds([&] {
    for (int frame = 0; frame < 60; ++frame) library.poll();
  })};
}

Job line_job() {
  static constexpr const char* line = "zzfx(...[,,925,.04,.3,.6,1,.3,,6.27,-184,.09,.17])";
  return {.name = "read and write a ZzFX line",
          .sizes = {1},
          .cpp = [](const Input&) { return cost_of([] { write_zzfx_line(require(read_zzfx_line(line)).params); }); },
          .command = [](const Input&) { return cost_of_command({KNELL_PROGRAM, "zzfx", line}); }};
}

}  // namespace

std::vector<Job> sound_jobs() {
  std::vector<Job> jobs{line_job(),
                        {.name = "synthesise impacts", .sizes = {14, 140, 1400}, .cpp = make_impacts},
                        {.name = "load a library and synthesise it; ZzFX files",
                         .sizes = {30, 300, 3000},
                         .write_files = write_library,
                         .cpp = load_library,
                         .c = load_library_in_c,
                         .command = render_library},
                        {.name = "a second of watching a library; files",
                         .sizes = {30, 300, 3000},
                         .write_files = write_library,
                         .cpp = poll_library}};
  std::ranges::transform(codecs, std::back_inserter(jobs), decoding_job);
  std::ranges::transform(codecs, std::back_inserter(jobs), streaming_job);
  return jobs;
}

}  // namespace knell::bench
