#include <gtest/gtest.h>

#include <map>
#include <sstream>

#include "fixtures.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"

namespace knell::test {
namespace {

using CorpusRow = std::map<std::string, std::string>;

std::vector<CorpusRow> corpus_rows() {
  std::istringstream table{file_contents(corpus_path("corpus/audio/expected.tsv"))};
  std::string header;
  std::getline(table, header);
  std::vector<CorpusRow> rows;
  for (std::string line; std::getline(table, line);) {
    std::istringstream names{header}, cells{line};
    rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(cells, rows.back()[name], '\t');
  }
  return rows;
}

Sound load_corpus_file(const std::string& name, Storage storage) {
  return load_audio(corpus_path("corpus/audio") / name, storage);
}

TEST(AudioCorpus, EveryFileHasTheRightLengthLevelAndLoop) {
  KNELL_SKIP_WITHOUT_CORPUS();
  const auto rows = corpus_rows();
  ASSERT_GT(rows.size(), 40U);
  for (CorpusRow row : rows) {
    SCOPED_TRACE(row["file"]);
    testing::internal::CaptureStderr();
    const Sound sound = load_corpus_file(row["file"], Storage::memory);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_EQ(error_of(sound), "");
    if (!sound.preload()) continue;

    // Where the table's two decoders disagree, libsndfile is right, except on MP3. Opus is decoded at 48 kHz.
    const bool by_ffmpeg = row["codec"] == "mp3" || row["codec"] == "opus" || row["sf_opens"] == "no";
    const AudioFormat format = *sound.format();
    EXPECT_EQ(std::to_string(format.frames), row[by_ffmpeg ? "frames" : "sf_read_frames"]);
    EXPECT_EQ(std::to_string(format.rate), row[by_ffmpeg ? "rate" : "sf_rate"]);
    EXPECT_TRUE(row["channels"] == "-" || row["channels"] == std::to_string(format.channels));
    const double level = std::stod(row[by_ffmpeg ? "rms" : "sf_rms"]);
    // Opus leaves the resampling of speech to each decoder, and this file is all but silent.
    EXPECT_NEAR(rms(sound.samples()->interleaved), level, level * 1e-4 + (row["codec"] == "opus" ? 2e-6 : 1e-9));
    EXPECT_EQ(format.loop ? std::to_string(format.loop->start) : "-", row["loop_start"]);
    EXPECT_EQ(format.loop ? std::to_string(format.loop->end) : "-", row["loop_end"]);
    EXPECT_LE(sound.warnings().size(), 1U);
  }
}

TEST(AudioCorpus, SeeksMatchAStraightRead) {
  KNELL_SKIP_WITHOUT_CORPUS();
  for (CorpusRow row : corpus_rows()) {
    SCOPED_TRACE(row["file"]);
    const Sound sound = load_corpus_file(row["file"], Storage::stream);
    ASSERT_EQ(error_of(sound), "");
    EXPECT_LE(largest_seek_error(sound, 12), row["codec"] == "mp3" || row["codec"] == "opus" ? 1e-6 : 0);
  }
}

TEST(AudioCorpus, OnlyBrokenFilesWarn) {
  KNELL_SKIP_WITHOUT_CORPUS();
  std::string warned;
  for (CorpusRow row : corpus_rows()) {
    if (!load_corpus_file(row["file"], Storage::memory).warnings().empty()) warned += row["file"] + " ";
  }
  EXPECT_EQ(warned, "scipy-44100Hz-le-1ch-4bytes-early-eof.wav ");
}

}  // namespace
}  // namespace knell::test
