#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace knell::fuzz {

/// Holds one input, for a reader that takes only a path.
class InputFile {
 public:
  InputFile(std::string_view bytes, const std::string& extension)
      : path_(std::filesystem::temp_directory_path() / ("knell-fuzz-" + std::to_string(getpid()) + extension)) {
    std::ofstream{path_, std::ios::binary} << bytes;
  }
  ~InputFile() { std::filesystem::remove(path_); }
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Other paths stay inside a folder that does not exist, so that no input reads a file of the machine's.
inline bool may_name_a_real_file(std::string_view json) {
  return std::ranges::any_of(std::array{"\"/", "\\", "..", "'/"},
                             [&](const char* way_out) { return json.find(way_out) != std::string_view::npos; });
}

/// True for an error, which must be one line.
template <class Outcome>
bool refused(const Outcome& outcome) {
  if (outcome) return false;
  if (outcome.error().message.find('\n') != std::string::npos) std::abort();
  return true;
}

}  // namespace knell::fuzz
