#include "input_file.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include "knell/files.hpp"

namespace knell {

std::filesystem::path path_from_utf8(std::string_view text) { return std::u8string{text.begin(), text.end()}; }

std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

Result<std::ifstream> open_input_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return Error{"is a folder, not a file"};
  std::ifstream file{path, std::ios::binary};
  if (!file) return Error{"cannot open: " + std::generic_category().message(errno)};
  return file;
}

Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto failure = [&](const std::string& cause) { return Error{to_utf8(path) + ": " + cause}; };
  auto file = open_input_file(path);
  if (!file) return failure(file.error().message);

  const auto too_large = [&] {
    constexpr std::size_t mebibyte = 1 << 20;
    return failure("is larger than the limit of " + (max_bytes % mebibyte == 0
                                                         ? std::to_string(max_bytes / mebibyte) + " MiB"
                                                         : std::to_string(max_bytes) + " bytes"));
  };
  if (std::error_code no_size; std::filesystem::file_size(path, no_size) > max_bytes && !no_size) return too_large();

  // A pipe has no size to ask for, so the limit is also checked as the bytes come.
  std::string bytes;
  std::array<char, 1 << 14> block{};
  while (*file) {
    file->read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(file->gcount()));
    if (bytes.size() > max_bytes) return too_large();
  }
  if (file->bad()) return failure("cannot read: " + std::generic_category().message(errno));
  return bytes;
}

}  // namespace knell
