#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knell/result.hpp"
#include "knell/samples.hpp"
#include "knell/sound.hpp"

/// Reading and safe writing of any file, with no codec. Link `knell::data`. Every error starts with the file's name.
namespace knell {

/// knell's strings are UTF-8 on every system, which `std::filesystem::path` does not assume.
std::filesystem::path path_from_utf8(std::string_view text);
std::string to_utf8(const std::filesystem::path& path);

// Reading

/// An open file. One that `open_file` gives may be read by any number of threads at once.
class InputFile {
 public:
  virtual ~InputFile() = default;
  virtual std::int64_t size() const = 0;
  /// Fills `bytes`, which lie within `size()`. False if they can no longer be read.
  virtual bool read(std::int64_t offset, std::span<char> bytes) = 0;
};

struct FileInfo {
  bool is_folder = false;
  std::int64_t size = 0;
  std::filesystem::file_time_type modified{};  ///< A library reloads a file whose size or time has changed.

  friend bool operator==(const FileInfo&, const FileInfo&) = default;
};

/// A game's own source of files, such as a pak. Paths are UTF-8, with `/`, and with `.` and `..` worked out.
/// Any thread but the audio thread may call it, several at once; each open file is read by one at a time.
class FileReader {
 public:
  virtual ~FileReader() = default;
  /// Nothing for a path that it does not hold, which knell then looks for on the disk.
  virtual std::optional<FileInfo> info(const std::string& path) = 0;
  /// Null on failure.
  virtual std::unique_ptr<InputFile> open(const std::string& path) = 0;
  /// The names of what a folder holds. Only a `SoundLibrary` asks.
  virtual std::vector<std::string> list(const std::string& /*folder*/) { return {}; }
};

/// From now on, all that knell reads in this process is asked of `reader` first. Null leaves only the disk.
void set_file_reader(std::shared_ptr<FileReader> reader);

/// Nothing if there is no such file or folder.
std::optional<FileInfo> file_info(const std::filesystem::path& path);
/// One name for a file, however it is spelt and whatever the working folder becomes.
std::filesystem::path resolved_path(const std::filesystem::path& path);
/// The names of what a folder holds, in order.
Result<std::vector<std::string>> list_folder(const std::filesystem::path& folder);
/// Unlike the others, its error gives only the cause. A pipe is refused.
Result<std::shared_ptr<InputFile>> open_file(const std::filesystem::path& path);
/// The whole file. One that is larger than `max_bytes` is refused without reading it all.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Makes a sound of an audio file that a sound file or a library names. With a game's own in place of the default,
/// `load_with_codecs`, those need only `knell::data`.
using AudioLoader = std::function<Sound(const std::filesystem::path&, Storage)>;

// Writing, always to the disk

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
  pcm8,
  pcm24,
};

struct WavFormat {
  int channels = 2;  ///< 1 to 8, in the order that `AudioFormat` gives.
  int rate = 48000;
  WavEncoding encoding = WavEncoding::pcm16;
  std::optional<LoopRange> loop{};
  std::uint32_t speakers = 0;  ///< As in `AudioFormat`.
  Ambisonics ambisonics = Ambisonics::none;
  bool is_export = false;  ///< Stamps it as a file that knell can make again, and so that a batch may replace.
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
  Status write_samples(std::string_view bytes);

  OutputFile file_;
  std::filesystem::path in_place_;  ///< Empty if a failure leaves nothing to salvage.
  WavFormat format_;
  std::uint64_t samples_ = 0;
  std::array<std::uint64_t, 2> checksum_{};
};

Status write_wav(const std::filesystem::path& path, const Samples& samples, WavEncoding encoding = WavEncoding::pcm16);

}  // namespace knell
