#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knell/data.hpp"

namespace knell {

/// Any thread may call it.
using FileOpener = std::function<Result<std::shared_ptr<InputFile>>()>;

/// The file is open only while something reads it, and then just once, so that neither many sounds nor many voices
/// run out of file handles. Opening fails once the file is no longer the one first seen.
FileOpener file_opener(const std::filesystem::path& path);
FileOpener memory_opener(std::vector<std::byte> bytes);

/// One decoder's buffered place in a store.
class ByteReader {
 public:
  /// The store's first `hidden` bytes are as if they were not there.
  explicit ByteReader(std::shared_ptr<InputFile> store, std::int64_t hidden = 0)
      : store_(std::move(store)), hidden_(hidden) {}

  std::int64_t size() const { return store_->size() - hidden_; }
  std::int64_t tell() const { return position_; }
  /// As `lseek`.
  std::int64_t seek(std::int64_t offset, int whence);
  /// Short only at the end or on failure.
  std::size_t read(void* out, std::size_t count);
  /// Up to `count` bytes from `offset`, without moving.
  std::string peek(std::int64_t offset, std::size_t count);
  bool failed() const { return failed_; }

 private:
  std::shared_ptr<InputFile> store_;
  std::int64_t hidden_;
  std::vector<char> buffer_;
  std::int64_t buffer_start_ = 0;
  std::int64_t position_ = 0;
  bool failed_ = false;
};

enum class ByteOrder : std::uint8_t { little, big };
/// The unsigned number that up to eight bytes spell.
std::uint64_t number_from(std::string_view bytes, ByteOrder order = ByteOrder::little);

}  // namespace knell
