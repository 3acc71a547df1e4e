#include "file_stamp.hpp"

#include <chrono>
#include <functional>

#include "knell/files.hpp"

namespace knell {
namespace {

/// FAT's clock, the coarsest, ticks every two seconds.
constexpr std::chrono::milliseconds coarsest_file_tick{2100};
constexpr std::size_t largest_hashed_file = 1 << 20;

std::size_t hash_of_content(const std::filesystem::path& path) {
  std::error_code fault;
  if (std::filesystem::is_regular_file(path, fault)) {
    const Result<std::string> bytes = read_file(path, largest_hashed_file);
    return bytes ? std::hash<std::string>{}(*bytes) : 0;
  }
  std::size_t sum = 0;
  for (std::filesystem::directory_iterator at{path, fault}, end; !fault && at != end; at.increment(fault))
    sum += std::hash<std::filesystem::path::string_type>{}(at->path().native());
  return sum;
}

}  // namespace

bool FileStamp::update(const std::filesystem::path& path) {
  const auto now = std::filesystem::file_time_type::clock::now();
  std::error_code ignored;  // What is missing has a time and size of its own.
  const auto written = std::filesystem::last_write_time(path, ignored);
  const std::uintmax_t size = std::filesystem::file_size(path, ignored);
  const bool is_new = written > now - coarsest_file_tick && written < now + coarsest_file_tick;
  const std::size_t hash = is_new || content_hash_ ? hash_of_content(path) : 0;
  const bool changed = written != written_ || size != size_ || hash != content_hash_.value_or(hash);
  written_ = written;
  size_ = size;
  content_hash_ = is_new ? std::optional{hash} : std::nullopt;
  return changed;
}

}  // namespace knell
