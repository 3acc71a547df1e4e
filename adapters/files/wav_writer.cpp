#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <fstream>
#include <utility>

#include "knell/files.hpp"
#include "wav_header.hpp"

namespace knell {
namespace {

static_assert(std::endian::native == std::endian::little, "samples are written as they lie in memory");

template <class Sample>
std::string_view bytes_of_samples(std::span<const Sample> samples) {
  return {reinterpret_cast<const char*>(samples.data()), samples.size_bytes()};
}

std::int16_t to_pcm16(float sample) {
  return static_cast<std::int16_t>(std::isnan(sample) ? 0
                                                      : std::lrint(std::clamp(sample * 32768, -32768.0F, 32767.0F)));
}

/// Cuts a closed file to whole frames, and makes its header agree. Neither takes more room on the disk.
void keep_whole_frames(const std::filesystem::path& path, const WavFormat& format) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error), header = wav_header(format, 0).size();
  if (error) return;  // A pipe or a device.
  if (size < header) {
    if (!std::filesystem::is_symlink(path, error)) std::filesystem::remove(path, error);
    return;
  }
  const std::uint64_t frames = (size - header) / wav_frame_bytes(format);
  std::filesystem::resize_file(path, header + frames * wav_frame_bytes(format), error);
  std::fstream{path, std::ios::in | std::ios::out | std::ios::binary} << wav_header(format, frames);
}

}  // namespace

Result<WavWriter> WavWriter::create(const std::filesystem::path& path, WavFormat format, Replace replace) {
  if (format.channels < 1 || format.channels > max_sound_channels || format.rate < 1 || format.rate > max_sound_rate) {
    return Error{to_utf8(path) + ": cannot write " + std::to_string(format.channels) + " channels at " +
                 std::to_string(format.rate) + " Hz"};
  }
  auto file = OutputFile::create(path, replace);
  if (!file) return file.error();
  if (const Status written = file->write(wav_header(format, std::nullopt)); !written) return written.error();
  std::error_code ignored;
  return WavWriter{std::move(*file), format, replace == Replace::at_once ? absolute(path, ignored) : ""};
}

WavWriter::WavWriter(OutputFile file, WavFormat format, std::filesystem::path in_place)
    : file_(std::move(file)), in_place_(std::move(in_place)), format_(format) {}

Status WavWriter::salvage_after(Status outcome) {
  if (outcome || in_place_.empty()) return outcome;
  static_cast<void>(file_.finish());
  keep_whole_frames(std::exchange(in_place_, {}), format_);
  return outcome;
}

Status WavWriter::write(std::span<const float> interleaved) {
  interleaved = interleaved.first(interleaved.size() - interleaved.size() % format_.channels);
  samples_ += interleaved.size();
  if (format_.encoding == WavEncoding::float32) return salvage_after(file_.write(bytes_of_samples(interleaved)));

  std::array<std::int16_t, 1 << 13> block;
  while (!interleaved.empty()) {
    const std::size_t count = std::min(block.size(), interleaved.size());
    std::ranges::transform(interleaved.first(count), block.begin(), to_pcm16);
    if (Status written = file_.write(bytes_of_samples<std::int16_t>({block.data(), count})); !written)
      return salvage_after(written);
    interleaved = interleaved.subspan(count);
  }
  return {};
}

Status WavWriter::flush() { return salvage_after(file_.rewrite_start(wav_header(format_, frames()))); }

Status WavWriter::finish() {
  if (Status flushed = flush(); !flushed) return flushed;
  return file_.finish();
}

Status write_wav(const std::filesystem::path& path, const Samples& samples, WavEncoding encoding) {
  auto writer = WavWriter::create(path, {.channels = samples.channels, .rate = samples.rate, .encoding = encoding});
  if (!writer) return writer.error();
  if (Status written = writer->write(samples.interleaved); !written) return written;
  return writer->finish();
}

}  // namespace knell
