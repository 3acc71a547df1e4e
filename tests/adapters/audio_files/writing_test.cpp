#include <gtest/gtest.h>
#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
#endif

#include <csignal>
#include <future>
#include <limits>

#include "fixtures.hpp"
#include "knell/internal/exporting.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"
#include "wav_header.hpp"

namespace knell::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t files_in(const TempFolder& folder) { return std::distance(fs::directory_iterator{folder.path()}, {}); }

TEST(ReadFile, GivesEveryByteUpToTheLimit) {
  const TempFolder folder;
  const std::string bytes = std::string(40'000, '\0') + "\r\n\x1A";
  const auto path = folder.write("data", bytes);
  EXPECT_EQ(*read_file(path, bytes.size()), bytes);
  EXPECT_EQ(read_file(path, 40'000).error().message, to_utf8(path) + ": is larger than the limit of 40000 bytes");
  EXPECT_FALSE(read_file(folder / "missing", 10));
  EXPECT_FALSE(read_file(folder.path(), 10));
}

TEST(WriteFile, RefusesWhatItCannotWrite) {
  const TempFolder folder;
  std::vector paths{folder / "no/such/folder", folder.path()};
#ifndef _WIN32
  fs::create_symlink("circle", paths.emplace_back(folder / "circle"));
#endif
  for (const auto& path : paths) {
    EXPECT_TRUE(write_file(path, "x").error().message.starts_with(to_utf8(path) + ": cannot write: ")) << path;
  }
  EXPECT_FALSE(write_file({}, "x"));
  EXPECT_EQ(files_in(folder), std::ssize(paths) - 2);
}

TEST(WriteFile, ReplacesAFileWhoseNameIsOutsideAscii) {
  const TempFolder folder;
  const fs::path path = folder.path() / path_from_utf8("größe 鐘.json");
  for (const std::string text : {"old", "new"}) {
    ASSERT_TRUE(write_file(path, text));
    EXPECT_EQ(*read_file(path, 10), text);
  }
  EXPECT_EQ(files_in(folder), 1);
  for (const auto& entry : fs::directory_iterator{folder.path()})
    EXPECT_EQ(to_utf8(entry.path().filename()), "größe 鐘.json");
}

TEST(WavWriter, FloatIsExactAndSixteenBitIsWithinHalfAStep) {
  const TempFolder folder;
  for (int channels = 1; channels <= max_sound_channels; ++channels) {
    const Samples samples = sweep(0.2, channels, 44100);
    ASSERT_TRUE(write_wav(folder / "float.wav", samples, WavEncoding::float32));
    ASSERT_TRUE(write_wav(folder / "16.wav", samples));
    const Samples exact = *load_audio(folder / "float.wav").samples();
    EXPECT_EQ(exact.channels, channels);
    EXPECT_EQ(exact.rate, 44100);
    EXPECT_EQ(exact.interleaved, samples.interleaved);
    EXPECT_LE(largest_difference(load_audio(folder / "16.wav").samples()->interleaved, samples.interleaved),
              0.5 / 32768);
  }
}

TEST(Exporting, ARecordingKeepsItsRateChannelsDepthAndLoop) {
  const TempFolder folder;
  for (const auto& [format, bits] : {std::pair{SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 8},
                                     {wav16, 16},
                                     {SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 24},
                                     {SF_FORMAT_WAV | SF_FORMAT_FLOAT, 32}}) {
    for (const int channels : {1, 2, 6}) {
      Samples odd = sweep(0.1, channels, 96000);
      odd.interleaved.resize(odd.interleaved.size() - channels);
      const Sound recording = load_bytes(encode(odd, format)).with({.loop_start = 0.01, .loop_end = 0.05});
      ASSERT_TRUE(export_wav(recording, folder / "out.wav", [](double) { return Status{}; }));
      EXPECT_TRUE(is_unchanged_export(folder / "out.wav"));
      EXPECT_EQ(fs::file_size(folder / "out.wav") % 2, 0U);

      SF_INFO info{};
      SF_INSTRUMENT instrument{};
      SNDFILE* const file = sf_open((folder / "out.wav").string().c_str(), SFM_READ, &info);
      sf_command(file, SFC_GET_INSTRUMENT, &instrument, sizeof instrument);
      Signal samples(odd.interleaved.size());
      sf_readf_float(file, samples.data(), odd.frames());
      sf_close(file);
      EXPECT_EQ(std::tuple(info.samplerate, info.channels, info.frames), std::tuple(96000, channels, odd.frames()));
      EXPECT_EQ(info.format & SF_FORMAT_SUBMASK, format & SF_FORMAT_SUBMASK) << bits;
      EXPECT_EQ(std::pair(instrument.loops[0].start, instrument.loops[0].end), std::pair(960U, 4800U));
      EXPECT_TRUE(samples == recording.samples()->interleaved) << bits;
    }
  }
}

TEST(WavWriter, SixteenBitSaturates) {
  const TempFolder folder;
  const float infinity = std::numeric_limits<float>::infinity();
  ASSERT_TRUE(write_wav(folder / "loud.wav", {1, 8000, {1, -1, 7, -7, infinity, infinity - infinity}}));
  constexpr float top = 32767.0F / 32768;
  EXPECT_EQ(load_audio(folder / "loud.wav").samples()->interleaved, (Signal{top, -1, top, -1, top, 0}));
}

TEST(WavWriter, NamesTheSurroundSpeakers) {
  const TempFolder folder;
  ASSERT_TRUE(write_wav(folder / "7.1.wav", sweep(0.01, 8)));
  SF_INFO info{};
  SNDFILE* const file = sf_open((folder / "7.1.wav").string().c_str(), SFM_READ, &info);
  std::vector<int> speakers(8);
  sf_command(file, SFC_GET_CHANNEL_MAP_INFO, speakers.data(), 8 * sizeof(int));
  sf_close(file);
  EXPECT_EQ(speakers, (std::vector<int>{SF_CHANNEL_MAP_LEFT, SF_CHANNEL_MAP_RIGHT, SF_CHANNEL_MAP_CENTER,
                                        SF_CHANNEL_MAP_LFE, SF_CHANNEL_MAP_REAR_LEFT, SF_CHANNEL_MAP_REAR_RIGHT,
                                        SF_CHANNEL_MAP_SIDE_LEFT, SF_CHANNEL_MAP_SIDE_RIGHT}));
}

TEST(WavWriter, PastFourGigabytesTheHeaderBecomesRf64InTheSameSpace) {
  const TempFolder folder;
  const WavFormat format{.encoding = WavEncoding::float32};
  constexpr std::int64_t frames = 600'000'000;
  const std::string header = wav_header(format, frames);
  EXPECT_EQ(header.size(), wav_header(format, 0).size());
  const auto path = folder.write("long.wav", header);
  fs::resize_file(path, header.size() + frames * 8);  // A hole, which takes no room.
  const Sound sound = load_audio(path);
  ASSERT_EQ(error_of(sound), "");
  EXPECT_EQ(sound.format()->frames, frames);
  EXPECT_TRUE(sound.warnings().empty());
  EXPECT_NE(error_of(load_audio(path, Storage::memory)).find("memory"), std::string::npos);
}

#ifndef _WIN32
/// Makes writes past `bytes` fail, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST(WriteFile, KeepsPermissionsAndFollowsLinks) {
  const TempFolder folder;
  const auto target = folder.write("real/target", "old");
  const auto permissions = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(target, permissions);
  fs::create_symlink("real/target", folder / "link");
  fs::create_symlink("real/new", folder / "dangling");
  ASSERT_TRUE(write_file(folder / "link", "new"));
  ASSERT_TRUE(write_file(folder / "dangling", "made"));
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(file_contents(target), "new");
  EXPECT_EQ(fs::status(target).permissions(), permissions);
  EXPECT_EQ(file_contents(folder / "real/new"), "made");
}

TEST(WavWriter, AFullDiskOrAnUnfinishedWriteLeavesTheOldFileAndNothingElse) {
  const TempFolder folder;
  const auto path = folder.write("mix.wav", "old");
  {
    const FileSizeLimit limit{10'000};
    EXPECT_FALSE(write_wav(path, sweep(0.06)));  // Fails only as the last bytes are flushed.
    EXPECT_FALSE(write_wav(path, sweep(1)));
  }
  EXPECT_TRUE(WavWriter::create(path, {})->write(sweep(0.1).interleaved));
  EXPECT_EQ(file_contents(path), "old");
  EXPECT_EQ(files_in(folder), 1);
}

TEST(WavWriter, WritingInPlaceKeepsEveryFrameThatFitsOnAFullDisk) {
  const TempFolder folder;
  const auto path = folder / "mix.wav";
  const WavFormat format{.encoding = WavEncoding::float32};
  const Samples samples = sweep(0.5, 2);
  const auto write_with_room_for = [&](std::size_t bytes) {
    const FileSizeLimit limit{bytes};
    auto writer = WavWriter::create(path, format, Replace::at_once);
    static_cast<void>(writer->write(samples.interleaved));
    return writer->finish();
  };
  for (const std::size_t frames : {100, 12'345, 23'999}) {
    const std::string header = wav_header(format, frames);
    EXPECT_FALSE(write_with_room_for(header.size() + frames * 8 + 3));
    EXPECT_TRUE(file_contents(path).starts_with(header));
    EXPECT_EQ(fs::file_size(path), header.size() + frames * 8);
    EXPECT_TRUE(
        std::ranges::equal(load_audio(path).samples()->interleaved, SignalView{samples.interleaved}.first(frames * 2)));
  }
  EXPECT_FALSE(write_with_room_for(0));
  EXPECT_EQ(files_in(folder), 0);
}

TEST(WavWriter, WritesIntoAPipe) {
  const TempFolder folder;
  const auto pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  auto received = std::async(std::launch::async, file_contents, pipe);
  EXPECT_TRUE(write_wav(pipe, sweep(0.5)));
  EXPECT_EQ(load_bytes(received.get()).format()->frames, 24000);
  EXPECT_TRUE(fs::is_fifo(pipe));
}
#endif

}  // namespace
}  // namespace knell::test
