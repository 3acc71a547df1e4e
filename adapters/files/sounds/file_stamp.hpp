#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace knell {

/// Tells whether a file or folder has changed, usually without opening it.
class FileStamp {
 public:
  explicit FileStamp(const std::filesystem::path& path) { update(path); }

  /// True if it may have changed since the last look.
  bool update(const std::filesystem::path& path);

 private:
  std::filesystem::file_time_type written_{};
  std::uintmax_t size_ = 0;
  /// Kept while the file is so new that another write might leave its time as it is.
  std::optional<std::size_t> content_hash_;
};

}  // namespace knell
