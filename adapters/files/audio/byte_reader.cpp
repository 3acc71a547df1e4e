#include "byte_reader.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <optional>
#include <utility>

#include "../input_file.hpp"

namespace knell {
namespace {

class MemoryStore final : public ByteStore {
 public:
  explicit MemoryStore(std::vector<std::byte> bytes) : bytes_(std::move(bytes)) {}

  std::int64_t size() const override { return std::ssize(bytes_); }
  bool read(std::int64_t offset, std::span<char> bytes) override {
    std::memcpy(bytes.data(), bytes_.data() + offset, bytes.size());
    return true;
  }

 private:
  std::vector<std::byte> bytes_;
};

class FileStore final : public ByteStore {
 public:
  explicit FileStore(std::ifstream file) : file_(std::move(file)), size_(file_.seekg(0, std::ios::end).tellg()) {}

  std::int64_t size() const override { return size_; }
  bool read(std::int64_t offset, std::span<char> bytes) override {
    const std::scoped_lock lock{mutex_};
    file_.clear();
    return file_.seekg(offset).read(bytes.data(), std::ssize(bytes)).good();
  }

 private:
  std::mutex mutex_;
  std::ifstream file_;
  std::int64_t size_;
};

class SharedFile {
 public:
  explicit SharedFile(const std::filesystem::path& path) {
    std::error_code ignored;  // An empty path fails when it is opened.
    path_ = std::filesystem::absolute(path, ignored);
  }

  Result<std::shared_ptr<ByteStore>> open() {
    const std::scoped_lock lock{mutex_};
    if (auto store = store_.lock()) return store;
    auto file = open_input_file(path_);
    if (!file) return file.error();
    const std::shared_ptr<ByteStore> store = std::make_shared<FileStore>(std::move(*file));
    if (store->size() < 0) return Error{"is a pipe, and audio needs a file that can be read in any order"};

    std::error_code ignored;
    const Stamp stamp{store->size(), std::filesystem::last_write_time(path_, ignored)};
    if (stamp != stamp_.value_or(stamp)) return Error{"the file has changed since it was loaded"};
    stamp_ = stamp;
    store_ = store;
    return store;
  }

 private:
  using Stamp = std::pair<std::int64_t, std::filesystem::file_time_type>;
  std::mutex mutex_;
  std::filesystem::path path_;
  std::weak_ptr<ByteStore> store_;
  std::optional<Stamp> stamp_;
};

}  // namespace

ByteStoreOpener file_opener(const std::filesystem::path& path) {
  return [file = std::make_shared<SharedFile>(path)] { return file->open(); };
}

ByteStoreOpener memory_opener(std::vector<std::byte> bytes) {
  const std::shared_ptr<ByteStore> store = std::make_shared<MemoryStore>(std::move(bytes));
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
