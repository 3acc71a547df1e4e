#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knell/result.hpp"
#include "knell/samples.hpp"
#include "knell/sound.hpp"

/// Audio files, and safe reading and writing of any file. Link `knell::files`. Every error starts with the file's name.
namespace knell {

// Reading audio

/// WAV, FLAC, Ogg Vorbis, Opus or MP3, known by its content. Any thread. It is decoded now, unless it streams. A file
/// that cannot be read gives a failed sound; one that is cut short gives what it holds and a warning. The sound's name,
/// which its error and warnings start with, defaults to the path.
Sound load_audio(const std::filesystem::path& path, Storage storage = Storage::automatic, SoundSettings settings = {});
/// The same for a file's bytes, as from a game's own archive.
Sound load_audio(std::vector<std::byte> bytes, Storage storage = Storage::automatic, SoundSettings settings = {});

// Any file

/// knell's strings are UTF-8 on every system, which `std::filesystem::path` does not assume.
std::filesystem::path path_from_utf8(std::string_view text);
std::string to_utf8(const std::filesystem::path& path);

/// The whole file. One that is larger than `max_bytes` is refused without reading it all.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes);
/// Writes the whole file through an `OutputFile`.
Status write_file(const std::filesystem::path& path, std::string_view bytes);

enum class Replace : std::uint8_t {
  when_finished,  ///< The path changes in one step, in `finish()`. Until then, or on failure, it is left as it was.
  at_once,        ///< Written in place, so that what has been flushed outlives a crash.
};

/// A file being written. It follows symbolic links and keeps the permissions of a file that it replaces; a pipe or a
/// device is written to directly. After one failure, every later call gives the same error.
class OutputFile {
 public:
  static Result<OutputFile> create(const std::filesystem::path& path, Replace replace = Replace::when_finished);
  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&& other) noexcept;
  ~OutputFile();

  Status write(std::string_view bytes);
  /// Hands all that is written to the system, then overwrites the file's first bytes, unless it is a pipe.
  Status rewrite_start(std::string_view bytes);
  /// Closes the file, even after a failure.
  Status finish();

 private:
  struct State;
  explicit OutputFile(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

// Writing audio

enum class WavEncoding : std::uint8_t {
  pcm16,    ///< Rounded and saturated.
  float32,  ///< Exact.
};

struct WavFormat {
  int channels = 2;  ///< 1 to 8, in the order that `AudioFormat` gives.
  int rate = 48000;
  WavEncoding encoding = WavEncoding::pcm16;
};

/// Writes a WAV file a block at a time. Past 4 GiB it becomes RF64. If the disk fills, one written `Replace::at_once`
/// is closed as a whole WAV file of the frames that fitted, or removed if not even the header did.
class WavWriter {
 public:
  static Result<WavWriter> create(const std::filesystem::path& path, WavFormat format,
                                  Replace replace = Replace::when_finished);

  /// Takes whole frames.
  Status write(std::span<const float> interleaved);
  /// Brings the header up to date, so that a file written `Replace::at_once` plays as far as this.
  Status flush();
  Status finish();
  std::int64_t frames() const { return static_cast<std::int64_t>(samples_) / format_.channels; }

 private:
  WavWriter(OutputFile file, WavFormat format, std::filesystem::path in_place);
  Status salvage_after(Status outcome);

  OutputFile file_;
  std::filesystem::path in_place_;  ///< Empty if a failure leaves nothing to salvage.
  WavFormat format_;
  std::uint64_t samples_ = 0;
};

Status write_wav(const std::filesystem::path& path, const Samples& samples, WavEncoding encoding = WavEncoding::pcm16);

}  // namespace knell
