#include "byte_reader.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <optional>
#include <utility>

namespace knell {
namespace {

class MemoryFile final : public InputFile {
 public:
  explicit MemoryFile(std::vector<std::byte> bytes) : bytes_(std::move(bytes)) {}

  std::int64_t size() const override { return std::ssize(bytes_); }
  bool read(std::int64_t offset, std::span<char> bytes) override {
    std::memcpy(bytes.data(), bytes_.data() + offset, bytes.size());
    return true;
  }

 private:
  std::vector<std::byte> bytes_;
};

class SharedFile {
 public:
  explicit SharedFile(const std::filesystem::path& path) : path_(resolved_path(path)) {}

  Result<std::shared_ptr<InputFile>> open() {
    const std::scoped_lock lock{mutex_};
    if (auto store = store_.lock()) return store;
    auto store = open_file(path_);
    if (!store) return store;
    const std::optional<FileInfo> info = file_info(path_);
    if (first_seen_ && info != first_seen_) return Error{"the file has changed since it was loaded"};
    first_seen_ = info;
    store_ = *store;
    return store;
  }

 private:
  std::mutex mutex_;
  std::filesystem::path path_;
  std::weak_ptr<InputFile> store_;
  std::optional<FileInfo> first_seen_;
};

}  // namespace

FileOpener file_opener(const std::filesystem::path& path) {
  return [file = std::make_shared<SharedFile>(path)] { return file->open(); };
}

FileOpener memory_opener(std::vector<std::byte> bytes) {
  const std::shared_ptr<InputFile> store = std::make_shared<MemoryFile>(std::move(bytes));
  return [store] { return Result{store}; };
}

std::int64_t ByteReader::seek(std::int64_t offset, int whence) {
  const std::int64_t origin = whence == SEEK_CUR ? position_ : whence == SEEK_END ? size() : 0;
  if (offset < -origin || offset > INT64_MAX - origin) return -1;
  return position_ = origin + offset;
}

std::size_t ByteReader::read(void* out, std::size_t count) {
  constexpr std::int64_t buffer_bytes = 1 << 15;
  std::size_t done = 0;
  while (done < count && position_ < size() && !failed_) {
    if (position_ < buffer_start_ || position_ >= buffer_start_ + std::ssize(buffer_)) {
      buffer_start_ = position_;
      buffer_.resize(std::min(buffer_bytes, size() - position_));
      failed_ = !store_->read(hidden_ + buffer_start_, buffer_);
      continue;
    }
    const auto ready = std::span{buffer_}.subspan(position_ - buffer_start_);
    const std::size_t step = std::min(count - done, ready.size());
    std::memcpy(static_cast<char*>(out) + done, ready.data(), step);
    done += step;
    position_ += static_cast<std::int64_t>(step);
  }
  return done;
}

std::string ByteReader::peek(std::int64_t offset, std::size_t count) {
  const std::int64_t before = std::exchange(position_, offset);
  std::string bytes(count, '\0');
  bytes.resize(read(bytes.data(), count));
  position_ = before;
  return bytes;
}

std::uint64_t number_from(std::string_view bytes, ByteOrder order) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    number = number << 8 | static_cast<unsigned char>(bytes[order == ByteOrder::big ? i : bytes.size() - 1 - i]);
  }
  return number;
}

}  // namespace knell
