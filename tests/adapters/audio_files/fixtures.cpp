#include "fixtures.hpp"

#include <gtest/gtest.h>
#include <ogg/ogg.h>

#include <cmath>
#include <numeric>
#include <random>

#include "knell/internal/text.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"

namespace knell::test {
namespace {

void rename_tag(std::string& bytes, std::string_view from, std::string_view to) {
  const auto found = std::ranges::search(bytes, from, {}, lower_case);
  if (found) std::ranges::copy(to, found.begin());
}

}  // namespace

void renew_ogg_checksums(std::string& bytes) {
  for (std::size_t at = 0; bytes.compare(at, 4, "OggS") == 0;) {
    auto* const header = reinterpret_cast<unsigned char*>(&bytes[at]);
    const long header_size = 27 + header[26];
    ogg_page page{header, header_size, header + header_size, std::accumulate(header + 27, header + header_size, 0L)};
    ogg_page_checksum_set(&page);
    at += page.header_len + page.body_len;
  }
}

Samples sweep(double seconds, int channels, int rate) {
  Samples samples{channels, rate, white_noise(seconds, rate * channels, 0.01F)};
  for (std::size_t i = 0; i < samples.interleaved.size(); ++i) {
    const std::size_t frame = i / channels;
    const double time = static_cast<double>(frame) / rate;
    const double phase = (1500 + 700 * static_cast<double>(i % channels) + 400 * time) * time;
    samples.interleaved[i] += static_cast<float>(0.4 * std::sin(phase));
  }
  return samples;
}

std::string encode(const Samples& samples, int format, const LoopTags& tags) {
  const TempFolder folder;
  SF_INFO info{};
  info.samplerate = samples.rate;
  info.channels = samples.channels;
  info.format = format;
  SNDFILE* const file = sf_open((folder / "sound").string().c_str(), SFM_WRITE, &info);
  EXPECT_NE(file, nullptr) << sf_strerror(nullptr);
  // libsndfile writes only the tags it knows, so two with names of the right lengths stand in.
  if (!tags.start.empty()) sf_set_string(file, SF_STR_COPYRIGHT, tags.start.c_str());
  if (!tags.length.empty()) sf_set_string(file, SF_STR_TRACKNUMBER, tags.length.c_str());
  sf_writef_float(file, samples.interleaved.data(), samples.frames());
  sf_close(file);

  std::string bytes = file_contents(folder / "sound");
  rename_tag(bytes, "copyright=", "LOOPSTART=");
  rename_tag(bytes, "tracknumber=", "loop_length=");
  renew_ogg_checksums(bytes);
  return bytes;
}

Sound load_bytes(std::string_view bytes, Storage storage) {
  const auto raw = std::as_bytes(std::span{bytes});
  return load_audio(std::vector<std::byte>{raw.begin(), raw.end()}, storage, {.name = "clip"});
}

std::string error_of(const Sound& sound) { return sound.preload().error().message; }

double largest_seek_error(const Sound& streamed, int seeks) {
  const Samples straight = *streamed.samples();
  const auto decoder = *streamed.open();
  std::vector<std::int64_t> targets{straight.frames() / 2, 0, straight.frames(), 1, straight.frames() - 1, 0};
  std::mt19937_64 random{7};
  for (int i = 0; i < seeks; ++i) targets.push_back(static_cast<std::int64_t>(random() % straight.frames()));

  double largest = 0;
  Signal block(1500 * straight.channels);
  for (const std::int64_t target : targets) {
    EXPECT_TRUE(decoder->seek(target));
    const std::size_t count = *decoder->read(block) * straight.channels;
    const auto expected = SignalView{straight.interleaved}.subspan(target * straight.channels);
    EXPECT_EQ(count, std::min(block.size(), expected.size())) << "at " << target;
    largest = std::max(largest, largest_difference(SignalView{block}.first(count), expected.first(count)));
  }
  return largest;
}

}  // namespace knell::test
