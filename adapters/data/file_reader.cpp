#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <set>
#include <system_error>

#include "knell/data.hpp"
#include "knell/internal/exporting.hpp"

namespace knell {
namespace {

std::mutex reader_mutex;
std::shared_ptr<FileReader> game_reader;

/// A path that the game's reader holds.
struct HeldPath {
  std::shared_ptr<FileReader> reader;
  std::string name;
  FileInfo info;
};

std::optional<HeldPath> find_in_reader(const std::filesystem::path& path) {
  std::unique_lock lock{reader_mutex};
  const std::shared_ptr<FileReader> reader = game_reader;
  lock.unlock();
  if (!reader) return {};
  // Normalising would take a slash out of `res://`.
  const std::string whole = to_utf8(path);
  const std::size_t mark = whole.find("://"), start = mark == std::string::npos ? 0 : mark + 3;
  std::string rest = to_utf8(path_from_utf8(whole.substr(start)).lexically_normal());
  std::ranges::replace(rest, '\\', '/');
  if (rest == "." || (rest.size() > 1 && rest.ends_with('/'))) rest.pop_back();
  const std::string name = whole.substr(0, start) + rest;
  const std::optional<FileInfo> info = reader->info(name);
  return info ? std::optional{HeldPath{reader, name, *info}} : std::nullopt;
}

Result<std::ifstream> open_on_disk(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return Error{"is a folder, not a file"};
  std::ifstream file{path, std::ios::binary};
  if (!file) return Error{"cannot open: " + std::generic_category().message(errno)};
  return file;
}

class DiskFile final : public InputFile {
 public:
  explicit DiskFile(std::ifstream file) : file_(std::move(file)), size_(file_.seekg(0, std::ios::end).tellg()) {}

  std::int64_t size() const override { return size_; }
  bool read(std::int64_t offset, std::span<char> bytes) override {
    file_.clear();
    return file_.seekg(offset).read(bytes.data(), std::ssize(bytes)).good();
  }

 private:
  std::ifstream file_;
  std::int64_t size_;
};

/// Lets threads share a file, and keeps its reader for as long as it is open.
class LockedFile final : public InputFile {
 public:
  explicit LockedFile(std::unique_ptr<InputFile> file, std::shared_ptr<FileReader> reader = {})
      : reader_(std::move(reader)), file_(std::move(file)), size_(file_->size()) {}

  std::int64_t size() const override { return size_; }
  bool read(std::int64_t offset, std::span<char> bytes) override {
    const std::scoped_lock lock{mutex_};
    return bytes.empty() || file_->read(offset, bytes);
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<FileReader> reader_;
  std::unique_ptr<InputFile> file_;
  std::int64_t size_;
};

}  // namespace

std::filesystem::path path_from_utf8(std::string_view text) { return std::u8string{text.begin(), text.end()}; }

std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

void set_file_reader(std::shared_ptr<FileReader> reader) {
  const std::scoped_lock lock{reader_mutex};
  game_reader.swap(reader);
}

std::optional<FileInfo> file_info(const std::filesystem::path& path) {
  if (const auto held = find_in_reader(path)) return held->info;
  std::error_code missing, no_size;
  const auto modified = std::filesystem::last_write_time(path, missing);
  if (missing) return {};
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, no_size));
  return FileInfo{no_size && std::filesystem::is_directory(path, missing), no_size ? 0 : size, modified};
}

std::filesystem::path resolved_path(const std::filesystem::path& path) {
  if (const auto held = find_in_reader(path)) return path_from_utf8(held->name);
  std::error_code fault;
  const std::filesystem::path real = std::filesystem::canonical(path, fault);
  return fault ? path : real;
}

Result<std::vector<std::string>> list_folder(const std::filesystem::path& folder) {
  std::set<std::string> names;
  const auto held = find_in_reader(folder);
  if (held)
    for (std::string& name : held->reader->list(held->name)) names.insert(std::move(name));
  std::error_code fault;
  for (std::filesystem::directory_iterator at{folder, fault}, end; !fault && at != end; at.increment(fault))
    names.insert(to_utf8(at->path().filename()));
  if (fault && !held) return Error{to_utf8(folder) + ": " + fault.message()};
  return std::vector<std::string>{names.begin(), names.end()};
}

Result<std::shared_ptr<InputFile>> open_file(const std::filesystem::path& path) {
  FilesRead::note(path);
  if (const auto held = find_in_reader(path)) {
    if (held->info.is_folder) return Error{"is a folder, not a file"};
    std::unique_ptr<InputFile> file = held->reader->open(held->name);
    if (!file || file->size() < 0) return Error{"the game's file reader cannot open it"};
    return {std::make_shared<LockedFile>(std::move(file), held->reader)};
  }
  auto stream = open_on_disk(path);
  if (!stream) return stream.error();
  auto file = std::make_unique<DiskFile>(std::move(*stream));
  if (file->size() < 0) return Error{"is a pipe, and audio needs a file that can be read in any order"};
  return {std::make_shared<LockedFile>(std::move(file))};
}

Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto failure = [&](const std::string& cause) { return Error{to_utf8(path) + ": " + cause}; };
  const auto too_large = [&] {
    constexpr std::size_t mebibyte = 1 << 20;
    return failure("is larger than the limit of " + (max_bytes % mebibyte == 0
                                                         ? std::to_string(max_bytes / mebibyte) + " MiB"
                                                         : std::to_string(max_bytes) + " bytes"));
  };
  std::string bytes;
  // What tells no size may be a pipe, which is read as it comes.
  if (file_info(path).value_or(FileInfo{}).size > 0 || find_in_reader(path)) {
    const auto file = open_file(path);
    if (!file) return failure(file.error().message);
    if (static_cast<std::uint64_t>((*file)->size()) > max_bytes) return too_large();
    bytes.resize(static_cast<std::size_t>((*file)->size()));
    if (!(*file)->read(0, bytes)) return failure("cannot read all of it");
    return bytes;
  }
  auto pipe = open_on_disk(path);
  if (!pipe) return failure(pipe.error().message);
  for (std::array<char, 1 << 14> block{}; *pipe;) {
    pipe->read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(pipe->gcount()));
    if (bytes.size() > max_bytes) return too_large();
  }
  if (pipe->bad()) return failure("cannot read: " + std::generic_category().message(errno));
  return bytes;
}

}  // namespace knell
